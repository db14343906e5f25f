package dev.himada.bench.cold;

import dev.himada.bench.cold.Row.Target;
import dev.himada.bench.cold.Row.Unit;
import java.io.IOException;
import java.util.List;

/** Compares a tuned engine with the best pinned variant, on a quiet machine and under a load that comes and goes. */
final class LoadCase implements Case {
    @Override
    public void measure(Launcher launcher, int rounds, Report report) throws IOException {
        for (int round = 1; round <= rounds; round++) {
            for (String mode : List.of("quiet", "loaded")) {
                Child child = launcher.run(launcher.homes().empty(), LoadProgram.class, mode, "30");
                Row row = report.row(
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
