package dev.himada.bench.report;

import dev.himada.bench.grid.Cell;
import dev.himada.bench.grid.GridResults;
import dev.himada.tools.terminal.Table;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.workload.ElementType;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** Prints the grid's results as a table. */
public final class GridTable {
    private GridTable() {}

    public static void print(GridResults results, boolean allocation, PrintWriter out) {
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
                    Text.known(samples.nanos(), Text::time),
                    Text.known(samples.spread(), Text::percent),
                    Text.known(results.speedUp(entry), ratio -> Text.figure(ratio) + "x"),
                    Text.known(results.gflops(entry), Text::figure),
                    Text.known(results.shareOfPeak(entry), Text::percent)));
            if (allocation) {
                row.add(Text.known(samples.bytes(), Text::figure));
            }
            table.row(row);
        });
        table.print(out);
        for (ElementType type : results.peaks().keySet()) {
            out.println("One core's " + type.label() + " FMA peak: "
                    + Text.known(results.peakGflops(type), Text::figure) + " GFLOP/s");
        }
        results.failures().forEach(line -> out.println("Not run: " + Text.safe(line)));
    }
}
