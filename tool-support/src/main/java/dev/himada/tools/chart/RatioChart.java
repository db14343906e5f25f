package dev.himada.tools.chart;

import dev.himada.tools.terminal.Text;
import java.util.ArrayList;
import java.util.List;

/** A self-contained SVG file that draws ratios as bars from 1 on a logarithmic scale, in rows and side-by-side panels. */
public final class RatioChart {
    private static final int LEFT = 150;
    private static final int TOP = 92;
    private static final int ROW = 18;
    private static final int PANEL = 200;
    private static final int FONT = 11;

    /** How far from a panel's left edge a ratio of 1 lies, in pixels. */
    private static final int ORIGIN = 70;

    /** The length of a bar that stands for a factor of two. */
    private static final int OCTAVE = 42;

    private static final String STYLE = """
            <style>
            .page{fill:#ffffff} .ink{fill:#1f2328} .rule{fill:#c8cfd6} .win{fill:#2f7ed8} .loss{fill:#e0701a}
            @media (prefers-color-scheme:dark){.page{fill:#0d1117} .ink{fill:#e6edf3} .rule{fill:#3d444d}}
            </style>
            """;

    /** One bar. Rows and panels appear in the order in which the bars first name them. */
    public record Bar(String row, String panel, double ratio) {}

    private final List<Markup> marks = new ArrayList<>();

    private RatioChart() {}

    public static Markup of(String title, List<Bar> bars) {
        return new RatioChart().draw(title, bars);
    }

    private Markup draw(String title, List<Bar> bars) {
        List<String> rows = bars.stream().map(Bar::row).distinct().toList();
        List<String> panels = bars.stream().map(Bar::panel).distinct().toList();
        int width = LEFT + PANEL * Math.max(3, panels.size());
        int height = TOP + ROW * rows.size() + 12;
        box("page", 0, 0, width, height);
        text(12, 24, "start", 15, title);
        text(
                12,
                42,
                "start",
                FONT,
                "Blue is faster, orange is slower. The scale is logarithmic, and bars stop at 0.35x and 4x.");
        for (int i = 0; i < panels.size(); i++) {
            scale(panels.get(i), origin(i), ROW * rows.size());
        }
        for (int i = 0; i < rows.size(); i++) {
            text(12, TOP + i * ROW + 14, "start", FONT, rows.get(i));
        }
        for (Bar bar : bars) {
            bar(bar.ratio(), origin(panels.indexOf(bar.panel())), TOP + rows.indexOf(bar.row()) * ROW);
        }
        return Markup.of(
                "<svg xmlns='http://www.w3.org/2000/svg' role='img' font-family='sans-serif' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d'>\n%3$s%4$s</svg>\n",
                width, height, Markup.of(STYLE), marks);
    }

    private static int origin(int panel) {
        return LEFT + panel * PANEL + ORIGIN;
    }

    private void scale(String panel, int origin, int height) {
        text(origin, TOP - 24, "middle", 13, panel);
        for (int octave = -1; octave <= 1; octave++) {
            text(
                    origin + octave * OCTAVE,
                    TOP - 6,
                    "middle",
                    FONT,
                    List.of("0.5x", "1x", "2x").get(octave + 1));
            box("rule", origin + octave * OCTAVE, TOP, 1, octave == 0 ? height : 3);
        }
    }

    private void bar(double ratio, int origin, int y) {
        int length = (int) Math.round(OCTAVE * Math.log(Math.clamp(ratio, 0.35, 4)) / Math.log(2));
        box(ratio < 1 ? "loss" : "win", origin + Math.min(0, length), y + 4, Math.max(1, Math.abs(length)), ROW - 6);
        text(origin + Math.max(0, length) + 5, y + 14, "start", FONT, Text.figure(ratio) + "x");
    }

    private void box(String style, int x, int y, int width, int height) {
        marks.add(Markup.of("<rect class='%s' x='%d' y='%d' width='%d' height='%d'/>\n", style, x, y, width, height));
    }

    private void text(int x, int y, String anchor, int size, String text) {
        marks.add(Markup.of(
                "<text class='ink' x='%d' y='%d' text-anchor='%s' font-size='%d'>%s</text>\n",
                x, y, anchor, size, text));
    }
}
