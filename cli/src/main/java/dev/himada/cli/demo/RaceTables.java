package dev.himada.cli.demo;

import dev.himada.Explanation;
import dev.himada.Explanation.Candidate;
import dev.himada.cli.tuning.ExplainCommand;
import dev.himada.tools.terminal.Table;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.workload.Workload;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;

/** The demo's results: a row for each race, in one table for each set of variants. */
final class RaceTables {
    private final Map<List<String>, Table> tables = new LinkedHashMap<>();
    private final Set<String> exclusions = new LinkedHashSet<>();

    void add(Workload work, Explanation race, double plainNanos) {
        List<Candidate> candidates = race.candidates().stream()
                // Streaming stores suit only sizes beyond the demo's. No trait marks them, so the name decides.
                .filter(candidate -> !candidate.name().endsWith("-stream"))
                .sorted(Comparator.comparing(Candidate::name))
                .toList();
        List<String> row = new ArrayList<>(List.of(work.family(), Text.shape(work.shape()), Text.time(plainNanos)));
        String speedUp = "-";
        for (Candidate candidate : candidates) {
            OptionalDouble nanos = candidate.nanos();
            row.add(ExplainCommand.time(candidate));
            if (nanos.isPresent() && candidate.name().equals(race.selected())) {
                speedUp = Text.figure(plainNanos / nanos.getAsDouble()) + "x";
            }
            candidate
                    .exclusion()
                    .ifPresent(why -> exclusions.add(candidate.name() + " in " + work.family() + ": " + why));
        }
        row.add(race.selected());
        row.add(speedUp);
        tables.computeIfAbsent(candidates.stream().map(Candidate::name).toList(), RaceTables::table)
                .row(row);
    }

    private static Table table(List<String> variants) {
        return new Table()
                .text("family")
                .numbers("size", "plain loop")
                .numbers(variants.toArray(String[]::new))
                .text("winner")
                .numbers("speed-up");
    }

    void print(PrintWriter out) {
        for (Table table : tables.values()) {
            out.println();
            table.print(out);
        }
        out.println();
        out.println("Times are for one call on one thread; ~ marks one scaled up from a smaller size.");
        exclusions.forEach(line -> out.println("Excluded: " + Text.safe(line)));
    }
}
