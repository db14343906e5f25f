package dev.himada.bench.cold;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.himada.bench.cold.ColdReportRow.Target;
import dev.himada.bench.cold.ColdReportRow.Unit;
import dev.himada.tools.terminal.Table;
import dev.himada.tools.terminal.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of a run, as a table and as JSON. */
final class ColdReport {
    private final Map<ColdReportRow.Key, ColdReportRow> rows = new LinkedHashMap<>();

    /** Returns the row of that name, flag and home, which is made if this is its first sample. */
    ColdReportRow row(String name, boolean vectorApi, String home, Unit unit, @Nullable Target target) {
        return rows.computeIfAbsent(
                new ColdReportRow.Key(name, vectorApi, home), key -> new ColdReportRow(key, unit, target));
    }

    /** Returns the rows that have a sample. A row has none if its child failed early. */
    private List<ColdReportRow> sampled() {
        return rows.values().stream().filter(row -> !row.measured.isEmpty()).toList();
    }

    void print(PrintWriter out) {
        List<String> shares = sampled().stream()
                .flatMap(row -> row.shares.keySet().stream())
                .distinct()
                .toList();
        Table table = new Table()
                .text("case", "Vector API", "home")
                .numbers("measured", "reference", "ratio", "spread", "target")
                .text("verdict")
                .numbers(shares.toArray(String[]::new));
        for (ColdReportRow row : sampled()) {
            List<String> cells = new ArrayList<>(List.of(
                    row.key.name(),
                    row.key.vectorApi() ? "on" : "off",
                    row.key.home(),
                    Double.isInfinite(row.median()) ? "not reached" : row.unit.format(row.median()),
                    Text.known(row.reference(), row.unit::format),
                    Text.known(row.ratio(), ColdReport::times),
                    Text.known(row.spread(), Text::percent),
                    target(row),
                    row.met().map(met -> met ? "met" : "missed").orElse("-")));
            for (String share : shares) {
                cells.add(Text.known(row.shares.getOrDefault(share, Double.NaN), Unit.SHARE_OF_CORE::format));
            }
            table.row(cells);
        }
        table.print(out);
        for (ColdReportRow row : sampled()) {
            String flag = row.key.vectorApi() ? "on" : "off";
            row.notes.forEach(note -> out.println(Text.safe(row.key.name() + ", Vector API " + flag + ": " + note)));
        }
    }

    private static String target(ColdReportRow row) {
        Target target = row.target;
        if (target == null) {
            return "-";
        }
        return (target.upper() ? "<= " : ">= ")
                + (row.references.isEmpty() ? row.unit.format(target.bound()) : times(target.bound()));
    }

    private static String times(double ratio) {
        return Text.figure(ratio) + "x";
    }

    /** Returns the rows as JSON. A figure that is not known is left out. */
    String json(List<String> failures) {
        ObjectNode root = new ObjectMapper().createObjectNode();
        root.put("java", Runtime.version().toString())
                .put("cores", Runtime.getRuntime().availableProcessors());
        ArrayNode results = root.putArray("results");
        for (ColdReportRow row : sampled()) {
            ObjectNode node = results.addObject()
                    .put("case", row.key.name())
                    .put("vector_api", row.key.vectorApi())
                    .put("home", row.key.home())
                    .put("unit", row.unit.name().toLowerCase(Locale.ROOT));
            putKnown(node, "measured", row.median());
            putKnown(node, "reference", row.reference());
            putKnown(node, "ratio", row.ratio());
            putKnown(node, "spread", row.spread());
            Target target = row.target;
            if (target != null) {
                node.put(target.upper() ? "at_most" : "at_least", target.bound());
            }
            row.met().ifPresent(met -> node.put("met", met));
            row.shares.forEach((name, share) -> putKnown(node, name.toLowerCase(Locale.ROOT), share));
            ArrayNode samples = node.putArray("samples");
            row.measured.forEach(sample -> samples.add(Double.isFinite(sample) ? sample : null));
            row.references.forEach(node.putArray("reference_samples")::add);
            row.notes.forEach(node.putArray("notes")::add);
        }
        failures.forEach(root.putArray("failures")::add);
        return root.toPrettyString() + "\n";
    }

    private static void putKnown(ObjectNode node, String name, double value) {
        if (Double.isFinite(value)) {
            node.put(name, value);
        }
    }
}
