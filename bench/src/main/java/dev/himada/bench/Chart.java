package dev.himada.bench;

import dev.himada.tools.terminal.Text;
import java.util.List;

/** Draws each cell's ratio to the fastest peer as a bar from 1, with a panel for each type and thread count. */
final class Chart {
    private static final int LEFT = 150;
    private static final int TOP = 92;
    private static final int ROW = 18;
    private static final int PANEL = 200;

    /** Where 1 lies in a panel, and the width of a doubling. */
    private static final int ORIGIN = 70;

    private static final int OCTAVE = 42;

    private static final String STYLE = """
            <style>
            .page{fill:#ffffff} .ink{fill:#1f2328} .rule{fill:#c8cfd6} .win{fill:#2f7ed8} .loss{fill:#e0701a}
            @media (prefers-color-scheme:dark){.page{fill:#0d1117} .ink{fill:#e6edf3} .rule{fill:#3d444d}}
            </style>
            """;

    private final StringBuilder svg = new StringBuilder();

    private Chart() {}

    static String of(List<Laps> all) {
        return new Chart().draw(all);
    }

    private String draw(List<Laps> all) {
        List<String> rows = all.stream().map(Chart::row).distinct().toList();
        List<String> panels = all.stream().map(Chart::panel).distinct().toList();
        int width = LEFT + PANEL * Math.max(3, panels.size());
        int height = TOP + ROW * rows.size() + 12;
        svg.append("<svg xmlns='http://www.w3.org/2000/svg' role='img' font-family='sans-serif' font-size='11' width='"
                        + width + "' height='" + height + "' viewBox='0 0 " + width + " " + height + "'>\n")
                .append(STYLE);
        box("page", 0, 0, width, height);
        text(12, 24, "font-size='15'", "Himada's speed over the fastest peer in each cell");
        text(12, 42, "", "Blue is faster, orange is slower. The scale is logarithmic, and bars stop at 0.35x and 4x.");
        for (int i = 0; i < panels.size(); i++) {
            int origin = LEFT + i * PANEL + ORIGIN;
            text(origin, TOP - 24, "text-anchor='middle' font-size='13'", panels.get(i));
            for (int octave = -1; octave <= 1; octave++) {
                text(
                        origin + octave * OCTAVE,
                        TOP - 6,
                        "text-anchor='middle'",
                        List.of("0.5x", "1x", "2x").get(octave + 1));
                box("rule", origin + octave * OCTAVE, TOP, 1, octave == 0 ? ROW * rows.size() : 3);
            }
        }
        for (int i = 0; i < rows.size(); i++) {
            text(12, TOP + i * ROW + 14, "", rows.get(i));
        }
        for (Laps laps : all) {
            int origin = LEFT + panels.indexOf(panel(laps)) * PANEL + ORIGIN;
            int y = TOP + rows.indexOf(row(laps)) * ROW;
            int length = (int) Math.round(OCTAVE * Math.log(Math.clamp(laps.ratio(), 0.35, 4)) / Math.log(2));
            box(
                    laps.ratio() < 1 ? "loss" : "win",
                    origin + Math.min(0, length),
                    y + 4,
                    Math.max(1, Math.abs(length)),
                    ROW - 6);
            text(origin + Math.max(0, length) + 5, y + 14, "", Text.figure(laps.ratio()) + "x");
        }
        return svg.append("</svg>\n").toString();
    }

    private static String row(Laps laps) {
        return laps.trial().work().operation() + " " + laps.trial().size().replace("^3", "&#179;");
    }

    private static String panel(Laps laps) {
        int threads = laps.trial().threads();
        return laps.trial().work().type().label() + ", " + threads + (threads == 1 ? " thread" : " threads");
    }

    private void box(String style, int x, int y, int width, int height) {
        svg.append("<rect class='" + style + "' x='" + x + "' y='" + y + "' width='" + width + "' height='" + height
                + "'/>\n");
    }

    private void text(int x, int y, String attributes, String text) {
        svg.append("<text class='ink' x='" + x + "' y='" + y + "' " + attributes + ">" + text + "</text>\n");
    }
}
