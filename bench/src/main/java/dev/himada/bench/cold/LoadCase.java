package dev.himada.bench.cold;

import dev.himada.bench.cold.ColdReportRow.Target;
import dev.himada.bench.cold.ColdReportRow.Unit;
import dev.himada.bench.cold.program.LoadProgram;
import java.io.IOException;
import java.util.List;

/** Compares a tuned engine with the best pinned variant, on a quiet machine and under a load that comes and goes. */
final class LoadCase implements ColdCase {
    @Override
    public void measure(ChildLauncher launcher, int rounds, ColdReport report) throws IOException {
        for (int round = 1; round <= rounds; round++) {
            for (String mode : List.of("quiet", "loaded")) {
                ChildJvm child = launcher.run(launcher.homes().empty(), LoadProgram.class, mode, "30");
                ColdReportRow row = report.row(
                        "load, " + mode, launcher.vectorApi(), "empty", Unit.NANOSECONDS, Target.atMost(1.1));
                row.add(child.number("nanos"), child.number("best-nanos"));
                List<String> switches = child.values("switch");
                row.notes.add("round " + round + ", best pinned variant: "
                        + child.values("best").getFirst() + ", switches: " + switches.size());
                for (String change : switches) {
                    row.notes.add("round " + round + " switched from " + change);
                }
            }
        }
    }
}
