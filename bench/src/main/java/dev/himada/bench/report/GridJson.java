package dev.himada.bench.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.himada.bench.grid.Cell;
import dev.himada.bench.grid.GridResults;

/** Writes the grid's results as JSON. A figure that was not measured is left out. */
public final class GridJson {
    private GridJson() {}

    public static String of(GridResults results, int threads) {
        ObjectNode root = new ObjectMapper().createObjectNode();
        root.put("java", Runtime.version().toString()).put("threads", threads);
        ObjectNode peaks = root.putObject("peak_gflops");
        results.peaks()
                .keySet()
                .forEach(type -> results.peakGflops(type).ifPresent(peak -> peaks.put(type.label(), peak)));
        ArrayNode rows = root.putArray("results");
        results.entries().forEach((entry, samples) -> {
            Cell cell = entry.cell();
            ObjectNode row = rows.addObject().put("family", cell.work().family());
            cell.work().shape().forEach(row.putArray("shape")::add);
            row.put("storage", Cell.label(cell.storage())).put("contender", entry.name());
            samples.nanos().ifPresent(value -> row.put("nanos", value));
            samples.spread().ifPresent(value -> row.put("spread", value));
            samples.bytes().ifPresent(value -> row.put("bytes_per_call", value));
            results.speedUp(entry).ifPresent(value -> row.put("speed_up", value));
            results.gflops(entry).ifPresent(value -> row.put("gflops", value));
            results.shareOfPeak(entry).ifPresent(value -> row.put("share_of_peak", value));
            samples.failure().ifPresent(why -> row.put("failure", why));
            samples.allNanos().forEach(row.putArray("samples")::add);
        });
        return root.toPrettyString() + "\n";
    }
}
