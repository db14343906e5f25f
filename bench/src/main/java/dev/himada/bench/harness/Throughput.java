package dev.himada.bench.harness;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleSupplier;

/** Measures what threads get done when each repeats a loop of its own, with nothing to share out and nobody to wait for. */
public final class Throughput {
    private static final long NANOS = 10_000_000;

    private Throughput() {}

    /** Runs each loop on a thread of its own for about 10 ms, and returns the total of their calls in a nanosecond. */
    public static double callsPerNano(List<DoubleSupplier> loops) {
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
        var _ = loop.getAsDouble();
        absent.decrementAndGet();
        while (absent.get() > 0) {
            Thread.onSpinWait();
        }
        long start = System.nanoTime();
        long calls = 0;
        long elapsed;
        do {
            // The batches grow, so that reading the clock costs a short loop nothing.
            for (long end = calls + 1 + calls / 8; calls < end; calls++) {
                var _ = loop.getAsDouble();
            }
            elapsed = System.nanoTime() - start;
        } while (elapsed < NANOS);
        return (double) calls / elapsed;
    }
}
