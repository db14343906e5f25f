package dev.himada.bench.peers;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleSupplier;

/** Measures what threads get done when each repeats a loop of its own, with nothing to share out and nobody to wait for. */
final class Throughput {
    private static final long NANOS = 20_000_000;
    /** New threads may share a core at first, and long calls must outlast that. */
    private static final int LEAST_BATCHES = 12;

    private static final long BATCH_NANOS = 200_000;

    private Throughput() {}

    /** Runs each loop on a thread of its own for at least 20 ms, and returns the total of their calls in a nanosecond, each in its best batch. */
    static double callsPerNano(List<DoubleSupplier> loops) {
        AtomicInteger absent = new AtomicInteger(loops.size());
        try (ExecutorService threads = Executors.newFixedThreadPool(loops.size())) {
            return loops.stream()
                    .map(loop -> CompletableFuture.supplyAsync(() -> rate(loop, absent), threads))
                    .toList()
                    .stream()
                    .mapToDouble(CompletableFuture::join)
                    .sum();
        }
    }

    private static double rate(DoubleSupplier loop, AtomicInteger absent) {
        // The first call fills this core's caches.
        var unused = loop.getAsDouble();
        absent.decrementAndGet();
        while (absent.get() > 0) {
            Thread.onSpinWait();
        }
        long end = System.nanoTime() + NANOS;
        double best = 0;
        for (long calls = 1, batches = 0, start = System.nanoTime();
                start < end || batches < LEAST_BATCHES;
                batches++) {
            for (long call = 0; call < calls; call++) {
                var unusedResult = loop.getAsDouble();
            }
            long elapsed = System.nanoTime() - start;
            best = Math.max(best, (double) calls / elapsed);
            // The batches grow until reading the clock costs a short loop nothing.
            calls *= elapsed < BATCH_NANOS ? 2 : 1;
            start += elapsed;
        }
        return best;
    }
}
