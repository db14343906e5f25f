package dev.himada.bench.cold;

import dev.himada.bench.cold.ColdReportRow.Target;
import dev.himada.bench.cold.ColdReportRow.Unit;
import dev.himada.bench.cold.program.ThreadsProgram;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** Compares the throughput of 64 threads on a new engine with theirs on a tuned, warm one. */
final class ThreadsCase implements ColdCase {
    private static final double SHARE = 0.9;
    private static final int WINDOWS_PER_SECOND = (int) (1_000_000_000 / ThreadsProgram.WINDOW_NANOS);

    @Override
    public void measure(ChildLauncher launcher, int rounds, ColdReport report) throws IOException {
        TempHomes homes = launcher.homes();
        boolean vectorApi = launcher.vectorApi();
        for (int round = 0; round < rounds; round++) {
            Path profiled = homes.empty();
            double tuned =
                    mean(launcher.run(profiled, ThreadsProgram.class, "tuned").numbers("rate"), 1, 4);
            for (String home : List.of("empty", "profile")) {
                Path folder = home.equals("empty") ? homes.empty() : homes.withProfileOf(profiled);
                List<Double> rates =
                        launcher.run(folder, ThreadsProgram.class, "cold").numbers("rate");
                report.row("threads, 2 to 3 s", vectorApi, home, Unit.ITERATIONS_PER_SECOND, Target.atLeast(SHARE))
                        .add(mean(rates, 2, 3), tuned);
                report.row("threads, time to 90%", vectorApi, home, Unit.NANOSECONDS, Target.atMost(2e9))
                        .add(nanosToReach(rates, SHARE * tuned));
            }
        }
    }

    private static double mean(List<Double> rates, int fromSecond, int toSecond) {
        return rates.subList(fromSecond * WINDOWS_PER_SECOND, toSecond * WINDOWS_PER_SECOND).stream()
                .collect(Collectors.averagingDouble(Double::doubleValue));
    }

    /** Returns the end of the first window that reaches a rate, or infinity if none does. */
    private static double nanosToReach(List<Double> rates, double rate) {
        for (int window = 0; window < rates.size(); window++) {
            if (rates.get(window) >= rate) {
                return (window + 1.0) * ThreadsProgram.WINDOW_NANOS;
            }
        }
        return Double.POSITIVE_INFINITY;
    }
}
