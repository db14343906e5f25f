package dev.himada.bench.cold.program;

import dev.himada.AdaptiveEngine;
import dev.himada.bench.cold.job.CallLists;
import dev.himada.bench.cold.job.CallOperands;
import dev.himada.bench.cold.job.CallSpec;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * The child JVM that makes 200 calls a second over many buckets. Its arguments are {@code tune}, which leaves a
 * profile, or {@code run PERIODS SECONDS}, which prints the shares of a core that were used in each period.
 */
public final class LightProgram {
    private static final long CALL_INTERVAL_NANOS = 5_000_000;

    private final List<CallSpec> calls = CallLists.light();
    private final List<CallOperands> storages;
    private final SplittableRandom random = new SplittableRandom(1);
    private double checksum;

    private LightProgram() {
        CallOperands.Data data = new CallOperands.Data(calls);
        storages = List.of(data.onHeap(), data.offHeap());
    }

    public static void main(String[] args) {
        LightProgram program = new LightProgram();
        switch (args[0]) {
            case "tune" -> program.tune();
            case "run" -> program.run(Integer.parseInt(args[1]), Long.parseLong(args[2]) * 1_000_000_000);
            default -> throw new IllegalArgumentException("the mode must be tune or run");
        }
    }

    private void tune() {
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            for (CallOperands operands : storages) {
                for (CallSpec call : calls) {
                    checksum += operands.run(engine, call);
                }
            }
            engine.tune();
            report(engine);
        }
    }

    private void run(int periods, long periodNanos) {
        CpuMeter meter = new CpuMeter();
        meter.start();
        CpuMeter.Reading before = meter.read();
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            for (int period = 0; period < periods; period++) {
                int made = callUntil(engine, before.wall() + periodNanos);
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
    private int callUntil(AdaptiveEngine engine, long end) {
        int made = 0;
        long due = System.nanoTime();
        for (long now = due; now - end < 0; now = System.nanoTime()) {
            if (now - due < 0) {
                LockSupport.parkNanos(due - now);
            } else {
                CallOperands operands = storages.get(random.nextInt(storages.size()));
                checksum += operands.run(engine, calls.get(random.nextInt(calls.size())));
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
