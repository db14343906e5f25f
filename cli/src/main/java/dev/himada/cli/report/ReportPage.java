package dev.himada.cli.report;

import dev.himada.analysis.query.Accounts;
import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.Roofline;
import dev.himada.analysis.query.Section;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.trace.History;
import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.view.View;
import dev.himada.cli.trace.AnswerText;
import dev.himada.tools.chart.Markup;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** The report: one page with no script, and nothing to fetch. */
final class ReportPage {
    private ReportPage() {}

    static String of(String source, Trace trace, List<History.Race> races, Optional<Roofline> roofline) {
        return Markup.of(
                        """
                        <!doctype html>
                        <html lang='en'>
                        <head>
                        <meta charset='utf-8'>
                        <meta name='viewport' content='width=device-width, initial-scale=1'>
                        <meta http-equiv='Content-Security-Policy' content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
                        <link rel='icon' href='data:,'>
                        <title>Himada: %s</title>
                        <style>%s</style>
                        </head>
                        <body>
                        <h1>Himada report</h1>
                        <p class='remark'>From %s, on %s</p>
                        %s
                        <h2>Findings</h2>%s
                        <h2>Timeline</h2>%s
                        <h2>Roofline</h2>%s
                        <h2>Speed against size</h2>%s
                        %s
                        </body>
                        </html>
                        """,
                        source,
                        Markup.resource(Objects.requireNonNull(ReportPage.class.getResourceAsStream("report.css"))),
                        source,
                        trace.cpu().isEmpty()
                                ? "an unknown processor"
                                : trace.cpu().split(" / ", -1)[0],
                        trace.caveats().stream()
                                .map(caveat -> Markup.of("<p class='caveat'>%s</p>", caveat))
                                .toList(),
                        findings(trace),
                        TimelineCharts.of(trace),
                        roofline.map(roof -> RooflineChart.of(roof, trace, races))
                                .orElse(
                                        Markup.remark(
                                                "The trace is from another machine. Give its 'himada info --json' as --roofline.")),
                        SpeedCharts.of(races),
                        List.of(accounts(trace), table("Kernels", trace, false), table("Operations", trace, true)))
                .toString();
    }

    private static Markup findings(Trace trace) {
        ViewAnswer answer = View.SUMMARY.answer(trace, new Query());
        if (answer.sections().isEmpty()) {
            return Markup.remark(
                    "Nothing calls for action. For findings about a program's calls, record it with 'himada record'.");
        }
        return Markup.of(
                "<ul class='findings'>%s</ul>",
                AnswerText.cells(answer.sections().getFirst())
                        .map(row -> Markup.of(
                                "<li><span class='cost'>%s</span><span><strong>%s</strong><br>%s</span></li>\n",
                                row.get(0), row.get(1), row.get(2)))
                        .toList());
    }

    private static Markup table(String title, Trace trace, boolean byOperation) {
        Query query = new Query();
        query.byOperation = byOperation;
        ViewAnswer answer = View.TOP.answer(trace, query);
        return answer.sections().isEmpty()
                ? Markup.of("")
                : table(title, answer.sections().getFirst());
    }

    private static Markup accounts(Trace trace) {
        Section section = Accounts.section(trace.history().accounts());
        return section.rows().isEmpty()
                ? Markup.of("")
                : Markup.of("%s%s", table("What the engine saved", section), Markup.remark(Accounts.NOTE));
    }

    private static Markup table(String title, Section section) {
        List<Section.Column> columns = section.columns();
        BiFunction<String, List<String>, Markup> row = (tag, cells) -> Markup.of(
                "<tr>%s</tr>\n",
                IntStream.range(0, cells.size())
                        .mapToObj(i -> Markup.of(
                                "<%s class='%s'>%s</%s>",
                                tag, columns.get(i).unit() == Section.Unit.TEXT ? "text" : "number", cells.get(i), tag))
                        .toList());
        return Markup.of(
                "<h2>%s</h2><div class='scroll'><table>%s%s</table></div>\n",
                title,
                row.apply("th", columns.stream().map(AnswerText::heading).toList()),
                AnswerText.cells(section).map(cells -> row.apply("td", cells)).toList());
    }
}
