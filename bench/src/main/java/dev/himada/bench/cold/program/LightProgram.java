package dev.himada.bench.cold.program;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Storage;
import dev.himada.bench.cold.job.NamedCall;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/**
 * The child JVM that makes 200 calls a second over many buckets. Its arguments are {@code tune}, which leaves a
 * profile, or {@code run PERIODS SECONDS}, which prints the shares of a core that were used in each period.
 */
public final class LightProgram {
    private static final long CALL_INTERVAL_NANOS = 5_000_000;

    private final List<NamedCall> named = names().stream()
            .flatMap(name -> Stream.of(new NamedCall(name, Storage.HEAP), new NamedCall(name, Storage.OFF_HEAP)))
            .toList();
    private final SplittableRandom random = new SplittableRandom(1);
    private double checksum;

    private LightProgram() {}

    public static void main(String[] args) {
        LightProgram program = new LightProgram();
        switch (args[0]) {
            case "tune" -> program.tune();
            case "run" -> program.run(Integer.parseInt(args[1]), Long.parseLong(args[2]) * 1_000_000_000);
            default -> throw new IllegalArgumentException("the mode must be tune or run");
        }
    }

    /** Returns ten families at many sizes and shapes, each of which takes a few milliseconds at most. */
    private static List<String> names() {
        List<String> calls = new ArrayList<>();
        for (int length = 6; length < 1 << 20; length *= 2) {
            for (String family : List.of("dot", "sum", "argmax", "add", "exp")) {
                calls.add(family + " " + length);
            }
        }
        for (int rows = 4; rows <= 1024; rows *= 2) {
            for (String family : List.of("softmax", "layer-norm", "gemv")) {
                calls.add(family + " " + rows + "x12");
                calls.add(family + " " + rows + "x384");
            }
            calls.add("top-k 1x96x" + 8 * rows);
            calls.add("top-k 8x96x" + 2 * rows);
        }
        for (int side = 12; side <= 192; side *= 2) {
            calls.add(matmul(side, side, side));
            calls.add(matmul(1, 4 * side, 4 * side));
            calls.add(matmul(16 * side, side / 4, side / 4));
            calls.add(matmul(side / 4, 16 * side, side / 4));
        }
        return calls;
    }

    private static String matmul(int m, int k, int n) {
        return "matmul " + m + "x" + k + "x" + n;
    }

    private void tune() {
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            named.forEach(call -> checksum += call.on(engine).getAsDouble());
            engine.tune();
            report(engine);
        }
    }

    private void run(int periods, long periodNanos) {
        CpuMeter meter = new CpuMeter();
        meter.start();
        CpuMeter.Reading before = meter.read();
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            List<DoubleSupplier> calls =
                    named.stream().map(call -> call.on(engine)).toList();
            for (int period = 0; period < periods; period++) {
                int made = callUntil(calls, before.wall() + periodNanos);
                CpuMeter.Reading after = meter.read();
                double wall = (double) (after.wall() - before.wall());
                ChildOutput.print("calls", made);
                ChildOutput.print("background", (after.background() - before.background()) / wall);
                ChildOutput.print("workers", (after.workers() - before.workers()) / wall);
                ChildOutput.print("jit", (after.jit() - before.jit()) / wall);
                ChildOutput.print("process", (after.process() - before.process()) / wall);
                before = after;
            }
            report(engine);
        }
    }

    /** Calls on a fixed schedule, so that a slow call does not lower the rate, and returns the number of calls. */
    private int callUntil(List<DoubleSupplier> calls, long end) {
        int made = 0;
        long due = System.nanoTime();
        for (long now = due; now - end < 0; now = System.nanoTime()) {
            if (now - due < 0) {
                LockSupport.parkNanos(due - now);
            } else {
                checksum += calls.get(random.nextInt(calls.size())).getAsDouble();
                due += CALL_INTERVAL_NANOS;
                made++;
            }
        }
        return made;
    }

    private void report(AdaptiveEngine engine) {
        ChildOutput.print(
                "buckets",
                engine.snapshot().buckets().stream()
                        .filter(bucket -> bucket.calls() > 0)
                        .count());
        ChildOutput.print("checksum", checksum);
    }
}
