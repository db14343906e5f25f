package dev.himada.cli.report;

import java.util.ArrayList;
import java.util.List;

/** A chart in SVG. Places are percentages, so it fills any width while its text keeps one size. */
final class Plot {
    private static final int COLOURS = 10;

    record Point(double x, double y, String tip) {}

    private final Axis x;
    private final Axis y;
    private final List<Html> marks = new ArrayList<>();
    private final List<Html> legend = new ArrayList<>();

    Plot(Axis x, Axis y) {
        this.x = x;
        this.y = y;
        for (double tick : x.ticks()) {
            marks.add(Html.of(
                    "<line class='grid' x1='%1$.2f%%' x2='%1$.2f%%' y2='100%%'/><text x='%1$.2f%%' y='100%%' dy='16' text-anchor='middle'>%2$s</text>",
                    x.percent(tick), x.label().apply(tick)));
        }
        for (double tick : y.ticks()) {
            marks.add(Html.of(
                    "<line class='grid' y1='%1$.2f%%' y2='%1$.2f%%' x2='100%%'/><text y='%1$.2f%%' dx='-6' dy='4' text-anchor='end'>%2$s</text>",
                    100 - y.percent(tick), y.label().apply(tick)));
        }
    }

    /** Adds a series in the next colour. A point with a tip gets a dot, and the style names a class of the line. */
    void series(String name, String style, List<Point> points) {
        String classes = "c" + legend.size() % COLOURS + " " + style;
        legend.add(Html.of("<li class='%s'>%s</li>", classes, name));
        Html line = Html.of(
                "<svg viewBox='0 0 100 100' preserveAspectRatio='none'><polyline points='%s'/></svg>",
                points.stream()
                        .map(point -> Html.of("%.2f,%.2f ", x.percent(point.x), 100 - y.percent(point.y)))
                        .toList());
        List<Html> dots = points.stream()
                .filter(point -> !point.tip.isEmpty())
                .map(point -> Html.of(
                        "<circle cx='%.2f%%' cy='%.2f%%' r='3'><title>%s</title></circle>",
                        x.percent(point.x), 100 - y.percent(point.y), point.tip))
                .toList();
        marks.add(Html.of("<g class='%s'>%s%s</g>\n", classes, line, dots));
    }

    /** Adds an upright dashed line. */
    void rule(double at, String tip) {
        marks.add(Html.of(
                "<line class='rule' x1='%1$.2f%%' x2='%1$.2f%%' y2='100%%'><title>%2$s</title></line>",
                x.percent(at), tip));
    }

    Html figure(String title, String axes, Html below) {
        return Html.of(
                "<figure><figcaption><strong>%s</strong> %s</figcaption><div class='plot'><svg role='img' aria-label='%s'>%s</svg></div>"
                        + "<ul class='legend'>%s</ul>%s</figure>\n",
                title, axes, title + ": " + axes, marks, legend, below);
    }
}
