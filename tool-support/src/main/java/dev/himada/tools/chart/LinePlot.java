package dev.himada.tools.chart;

import java.util.ArrayList;
import java.util.List;

/**
 * An SVG plot of lines and points, styled by the page that holds it. Positions are percentages, so it fills any width
 * while its text keeps one size.
 */
public final class LinePlot {
    private static final int COLOURS = 10;

    public record Point(double x, double y, String tip) {}

    private final Axis x;
    private final Axis y;
    private final List<Markup> marks = new ArrayList<>();
    private final List<Markup> legend = new ArrayList<>();

    public LinePlot(Axis x, Axis y) {
        this.x = x;
        this.y = y;
        for (double tick : x.ticks()) {
            marks.add(Markup.of(
                    "<line class='grid' x1='%1$.2f%%' x2='%1$.2f%%' y2='100%%'/><text x='%1$.2f%%' y='100%%' dy='16' text-anchor='middle'>%2$s</text>",
                    x.percent(tick), x.label().apply(tick)));
        }
        for (double tick : y.ticks()) {
            marks.add(Markup.of(
                    "<line class='grid' y1='%1$.2f%%' y2='%1$.2f%%' x2='100%%'/><text y='%1$.2f%%' dx='-6' dy='4' text-anchor='end'>%2$s</text>",
                    100 - y.percent(tick), y.label().apply(tick)));
        }
    }

    /**
     * Adds a series in the next colour. A point that has a tooltip is drawn as a dot, and {@code style} is a CSS class
     * for the series.
     */
    public void series(String name, String style, List<Point> points) {
        String classes = "c" + legend.size() % COLOURS + " " + style;
        legend.add(Markup.of("<li class='%s'>%s</li>", classes, name));
        Markup line = Markup.of(
                "<svg viewBox='0 0 100 100' preserveAspectRatio='none'><polyline points='%s'/></svg>",
                points.stream()
                        .map(point -> Markup.of("%.2f,%.2f ", x.percent(point.x), 100 - y.percent(point.y)))
                        .toList());
        List<Markup> dots = points.stream()
                .filter(point -> !point.tip.isEmpty())
                .map(point -> Markup.of(
                        "<circle cx='%.2f%%' cy='%.2f%%' r='3'><title>%s</title></circle>",
                        x.percent(point.x), 100 - y.percent(point.y), point.tip))
                .toList();
        marks.add(Markup.of("<g class='%s'>%s%s</g>\n", classes, line, dots));
    }

    /** Adds a vertical dashed line, with a tooltip. */
    public void rule(double at, String tip) {
        marks.add(Markup.of(
                "<line class='rule' x1='%1$.2f%%' x2='%1$.2f%%' y2='100%%'><title>%2$s</title></line>",
                x.percent(at), tip));
    }

    public Markup figure(String title, String axes, Markup below) {
        return Markup.of(
                "<figure><figcaption><strong>%s</strong> %s</figcaption><div class='plot'><svg role='img' aria-label='%s'>%s</svg></div>"
                        + "<ul class='legend'>%s</ul>%s</figure>\n",
                title, axes, title + ": " + axes, marks, legend, below);
    }
}
