package dev.himada.bench.cold;

import dev.himada.bench.cold.ColdReportRow.Target;
import dev.himada.bench.cold.ColdReportRow.Unit;
import dev.himada.bench.cold.program.JobProgram;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Compares a fixed job in a new JVM with the same job on a tuned, warm engine. */
record JobCase(String job) implements ColdCase {
    private static final Target TARGET = Target.atMost(1.2);

    /** A shared machine's speed swings within seconds, so there are many runs, each between two tuned ones. */
    private static final int RUNS_PER_ROUND = 2;

    /** Variants round differently, so checksums agree only to this fraction. */
    private static final double TOLERANCE = 1e-3;

    @Override
    public void measure(ChildLauncher launcher, int rounds, ColdReport report) throws IOException {
        TempHomes homes = launcher.homes();
        Path profiled = homes.empty();
        long count =
                (long) launcher.run(profiled, JobProgram.class, job, "size").number("steps");
        String steps = Long.toString(count);
        try (ChildJvm tuned =
                launcher.start(homes.withProfileOf(profiled), List.of(), JobProgram.class, job, "tuned", steps)) {
            double before = tuned.ask("run", "nanos");
            for (int run = 0; run < RUNS_PER_ROUND * rounds; run++) {
                for (String home : List.of("empty", "profile")) {
                    Path folder = home.equals("empty") ? homes.empty() : homes.withProfileOf(profiled);
                    ChildJvm cold = launcher.run(folder, JobProgram.class, job, "cold", steps);
                    double after = tuned.ask("run", "nanos");
                    double error = Math.abs(cold.number("checksum") / tuned.number("checksum") - 1);
                    if (Double.isNaN(error) || error > TOLERANCE) {
                        throw cold.failure("did not give the tuned checksum of " + tuned.number("checksum"));
                    }
                    report.row(job, launcher.vectorApi(), home, Unit.NANOSECONDS, TARGET)
                            .add(cold.number("nanos"), (before + after) / 2);
                    report.row(job + ", first result", launcher.vectorApi(), home, Unit.NANOSECONDS, null)
                            .add(cold.number("first-nanos"));
                    before = after;
                }
            }
            tuned.finish();
        }
    }
}
