package dev.himada.cli.demo;

import dev.himada.internal.Median;
import java.util.Arrays;
import java.util.function.DoubleSupplier;

/** Times a call once the JIT compiler has finished with it. */
final class Stopwatch {
    private static final long BATCH_NANOS = 1_000_000;
    private static final int BATCHES = 15;
    private static final int MIN_ROUNDS = 4;
    private static final int MAX_ROUNDS = 30;

    /** A round that takes less than this share of the best time so far shows that compiling is still going on. */
    private static final double STILL_WARMING = 0.95;

    /** Takes each result, so that the compiler cannot drop the call. */
    @SuppressWarnings("UnusedVariable")
    private static volatile double sink;

    private Stopwatch() {}

    /** Returns the nanoseconds that a call takes: the median batch of the best round, once rounds stop improving. */
    static double nanosPerCall(DoubleSupplier call) {
        double best = batch(call, 1);
        int steady = 0;
        for (int round = 0; round < MAX_ROUNDS && steady < MIN_ROUNDS; round++) {
            long calls = Math.max(1, (long) (BATCH_NANOS / Math.max(best, 1)));
            double[] times = new double[BATCHES];
            Arrays.setAll(times, unused -> batch(call, calls));
            double median = Median.of(times);
            steady = median < best * STILL_WARMING ? 0 : steady + 1;
            best = round == 0 ? median : Math.min(best, median);
        }
        return best;
    }

    private static double batch(DoubleSupplier call, long calls) {
        double total = 0;
        long start = System.nanoTime();
        for (long i = 0; i < calls; i++) {
            total += call.getAsDouble();
        }
        long elapsed = System.nanoTime() - start;
        sink = total;
        return (double) elapsed / calls;
    }
}
