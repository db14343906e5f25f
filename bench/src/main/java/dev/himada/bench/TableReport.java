package dev.himada.bench;

import dev.himada.tools.terminal.Table;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.workload.ElementType;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;

/** The results for people. */
final class TableReport {
    private TableReport() {}

    static void print(Results results, boolean allocation, PrintWriter out) {
        Table table = new Table()
                .text("family")
                .numbers("size")
                .text("storage", "contender")
                .numbers("time", "spread", "vs plain", "GFLOP/s", "of peak");
        if (allocation) {
            table.numbers("B/call");
        }
        results.entries().forEach((entry, samples) -> {
            Cell cell = entry.cell();
            List<String> row = new ArrayList<>(List.of(
                    cell.work().family(),
                    Text.shape(cell.work().shape()),
                    Cell.label(cell.storage()),
                    entry.name(),
                    show(samples.nanos(), Text::time),
                    show(samples.spread(), Text::percent),
                    show(results.speedUp(entry), ratio -> Text.figure(ratio) + "x"),
                    show(results.gflops(entry), Text::figure),
                    show(results.shareOfPeak(entry), Text::percent)));
            if (allocation) {
                row.add(show(samples.bytes(), Text::figure));
            }
            table.row(row);
        });
        table.print(out);
        for (ElementType type : results.peaks().keySet()) {
            out.println("One core's " + type.label() + " FMA peak: " + show(results.peakGflops(type), Text::figure)
                    + " GFLOP/s");
        }
        results.failures().forEach(line -> out.println("Not run: " + Text.safe(line)));
    }

    static String show(OptionalDouble value, DoubleFunction<String> format) {
        return value.isPresent() ? format.apply(value.getAsDouble()) : "-";
    }
}
