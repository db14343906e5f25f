package dev.himada.bench.cold;

import dev.himada.bench.cold.program.EmptyProgram;
import dev.himada.bench.cold.program.ExitProgram;
import dev.himada.bench.cold.program.JobProgram;
import dev.himada.bench.cold.program.LightProgram;
import dev.himada.bench.cold.program.LoadProgram;
import dev.himada.bench.cold.program.PairProgram;
import dev.himada.bench.cold.program.ThreadsProgram;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.timing.ChildProcess;
import dev.himada.tools.timing.Report;
import dev.himada.tools.timing.ReportRow;
import dev.himada.tools.timing.Samples;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;

/** The cases of the cold study as the parent runs them. Each starts child JVMs, and turns what they print into rows. */
record ColdCases(ChildLauncher launcher, TempHomes homes, int rounds, Report report) {
    private static final List<String> HOMES = List.of("empty", "profile");

    /** A shared machine's speed swings within seconds, so a job has many runs, each between two tuned ones. */
    private static final int JOB_RUNS_PER_ROUND = 2;

    /** Variants round differently, so checksums agree only to this fraction. */
    private static final double TOLERANCE = 1e-3;

    private static final int WINDOWS_PER_SECOND = (int) (1_000_000_000 / ThreadsProgram.WINDOW_NANOS);
    private static final int EXIT_RUNS = 11;
    private static final int WARM_TURNS = 3;
    private static final int WARM_TURN_MILLIS = 1000;
    private static final int TIMED_TURNS = 15;
    private static final int TIMED_TURN_MILLIS = 100;

    /** The shapes of each pair, in the order in which they are first called. */
    private static final List<List<String>> PAIRS = List.of(
            List.of("matmul 64x512x512", "matmul 1x4096x4096"),
            List.of("matmul 256x256x256", "matmul 4x2048x2048"),
            List.of("matmul 4096x64x64", "matmul 4096x4096x1"),
            List.of("matmul 256x256x256", "matmul 1024x16x1024"),
            List.of("top-k 64x384x1000", "top-k 1x384x64000"),
            List.of("softmax 4096x16", "softmax 1x65536"));

    /** Compares a fixed job in a new JVM with the same job on a tuned, warm engine. */
    void job(String job) {
        Path profiled = homes.empty();
        String steps = launcher.run(profiled, JobProgram.class, job, "size")
                .values("steps")
                .getFirst();
        try (ChildProcess tuned =
                launcher.start(homes.withProfileOf(profiled), List.of(), JobProgram.class, job, "tuned", steps)) {
            double before = tuned.nanos("run");
            for (int run = 0; run < JOB_RUNS_PER_ROUND * rounds; run++) {
                for (String home : HOMES) {
                    ChildProcess cold = launcher.run(folder(home, profiled), JobProgram.class, job, "cold", steps);
                    double after = tuned.nanos("run");
                    double error = Math.abs(cold.number("checksum") / tuned.number("checksum") - 1);
                    if (Double.isNaN(error) || error > TOLERANCE) {
                        throw cold.failure("did not give the tuned checksum of " + tuned.number("checksum"));
                    }
                    sample(job, home, Text::time, cold.number("nanos"), (before + after) / 2);
                    sample(job + ", first result", home, Text::time, cold.number("first-nanos"));
                    before = after;
                }
            }
            tuned.finish();
        }
    }

    private Path folder(String home, Path profiled) {
        return home.equals("empty") ? homes.empty() : homes.withProfileOf(profiled);
    }

    /** Compares the throughput of 64 threads on a new engine with theirs on a tuned, warm one. */
    void threads() {
        for (int round = 0; round < rounds; round++) {
            Path profiled = homes.empty();
            double tuned =
                    mean(launcher.run(profiled, ThreadsProgram.class, "tuned").numbers("rate"), 1, 4);
            for (String home : HOMES) {
                List<Double> rates = launcher.run(folder(home, profiled), ThreadsProgram.class, "cold")
                        .numbers("rate");
                sample("threads, 2 to 3 s", home, rate -> Text.figure(rate) + "/s", mean(rates, 2, 3), tuned);
                long slow = rates.stream().takeWhile(rate -> rate < 0.9 * tuned).count();
                sample(
                        "threads, time to 90%",
                        home,
                        Text::time,
                        slow == rates.size() ? Double.POSITIVE_INFINITY : (slow + 1.0) * ThreadsProgram.WINDOW_NANOS);
            }
        }
    }

    private static double mean(List<Double> rates, int fromSecond, int toSecond) {
        return rates.subList(fromSecond * WINDOWS_PER_SECOND, toSecond * WINDOWS_PER_SECOND).stream()
                .collect(Collectors.averagingDouble(Double::doubleValue));
    }

    /** Measures the CPU time that the library's threads take from a program that makes few calls. It takes one round. */
    void light() {
        ChildProcess plain = launcher.run(homes.empty(), LightProgram.class, "run", "2", "60");
        minute("light, first minute", "empty", plain, 0);
        minute("light, second minute", "empty", plain, 1);
        Path profiled = homes.empty();
        launcher.run(profiled, LightProgram.class, "tune");
        ChildProcess frozen = launcher.start(
                homes.withProfileOf(profiled), List.of("-Dhimada.frozen=true"), LightProgram.class, "run", "1", "60");
        minute("light, frozen", "profile", frozen.finish(), 0);
    }

    private void minute(String name, String home, ChildProcess child, int minute) {
        DoubleFunction<String> share = fraction -> Text.figure(100 * fraction) + "%";
        ReportRow row = sample(name, home, share, child.numbers("background").get(minute));
        for (String column : List.of("workers", "JIT", "process")) {
            row.number(column, child.numbers(column.toLowerCase(Locale.ROOT)).get(minute), share);
        }
        note(name, child.values("calls").get(minute) + " calls in " + Math.round(child.number("buckets")) + " buckets");
    }

    /** Compares each of two shapes of equal work in one program with the same shape alone in another. */
    void pairs() {
        for (int round = 0; round < rounds; round++) {
            for (List<String> shapes : PAIRS) {
                try (ChildProcess both = pairProgram(shapes.get(0), shapes.get(1));
                        ChildProcess first = pairProgram(shapes.get(0));
                        ChildProcess second = pairProgram(shapes.get(1))) {
                    List<ChildProcess> all = List.of(both, first, second);
                    all.forEach(child -> child.await("ready"));
                    for (int turn = -WARM_TURNS; turn < TIMED_TURNS; turn++) {
                        turn(turn, shapes.get(0), shapes.get(1), both, first);
                        turn(turn, shapes.get(1), shapes.get(0), both, second);
                    }
                    all.forEach(ChildProcess::finish);
                }
            }
        }
    }

    private ChildProcess pairProgram(String... shapes) {
        return launcher.start(homes.empty(), List.of(), PairProgram.class, shapes);
    }

    /** The order is fixed, because the program with both shapes must alternate between them. A negative turn warms up. */
    private void turn(int turn, String shape, String other, ChildProcess both, ChildProcess alone) {
        String request = (turn < 0 ? WARM_TURN_MILLIS : TIMED_TURN_MILLIS) + " " + shape;
        // The two JVMs go first by turns, so that neither gains from its place in the order.
        boolean bothFirst = turn % 2 != 0;
        double earlier = (bothFirst ? both : alone).nanos(request);
        double later = (bothFirst ? alone : both).nanos(request);
        if (turn >= 0) {
            String name = "pairs, " + shape + " with " + other.substring(other.indexOf(' ') + 1);
            sample(name, "empty", Text::time, bothFirst ? earlier : later, bothFirst ? later : earlier);
        }
    }

    /** Compares a tuned engine with the best pinned variant, on a quiet machine and under a load that comes and goes. */
    void load() {
        for (int round = 1; round <= rounds; round++) {
            for (String mode : List.of("quiet", "loaded")) {
                ChildProcess child = launcher.run(homes.empty(), LoadProgram.class, mode, "30");
                String name = "load, " + mode;
                sample(name, "empty", Text::time, child.number("nanos"), child.number("best-nanos"));
                List<String> switches = child.values("switch");
                note(
                        name,
                        "round " + round + ", best pinned variant: "
                                + child.values("best").getFirst() + ", switches: " + switches.size());
                for (String change : switches) {
                    note(name, "round " + round + " switched from " + change);
                }
            }
        }
    }

    /** Compares the wall time of a JVM that takes one dot product with that of one that does nothing. */
    void exit() {
        for (int run = 0; run < EXIT_RUNS; run++) {
            sample("exit", "empty", Text::time, wallNanos(ExitProgram.class), wallNanos(EmptyProgram.class));
        }
    }

    private double wallNanos(Class<?> main) {
        Path home = homes.empty();
        long start = System.nanoTime();
        launcher.run(home, main);
        return (double) (System.nanoTime() - start);
    }

    /** Adds a sample to a row, with the reference that was measured next to it in time, if it has one. */
    ReportRow sample(String name, String home, DoubleFunction<String> unit, double value, double... reference) {
        ReportRow row = report.row(new ReportRow()
                .text("case", name)
                .text("Vector API", launcher.flag())
                .text("home", home));
        Samples measured = row.append("measured", value);
        Samples references = row.append("reference", reference);
        row.number("measured", measured.median(), unit)
                .number("reference", references.median(), unit)
                .ratio("ratio", measured, references);
        if (reference.length == 0) {
            row.percent("spread", measured.spread());
        }
        return Double.isInfinite(measured.median()) ? row.aligned("measured", "not reached") : row;
    }

    private void note(String name, String text) {
        report.note(name + ", Vector API " + launcher.flag() + ": " + text);
    }
}
