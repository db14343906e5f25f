package dev.himada.bench.peers;

import dev.himada.tools.timing.CallTurn;
import dev.himada.tools.timing.Turn;
import java.time.Duration;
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

    private static final Duration BATCH = Duration.ofNanos(200_000);

    private Throughput() {}

    static Turn batch(DoubleSupplier call) {
        return new CallTurn(call, BATCH);
    }

    /** Runs each loop on a thread of its own for at least 20 ms, and returns the total of their calls in a nanosecond, each in its best batch. */
    static double callsPerNano(List<Turn> loops) {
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

    private static double rate(Turn loop, AtomicInteger absent) {
        // The first call fills this core's caches.
        loop.wake();
        absent.decrementAndGet();
        while (absent.get() > 0) {
            Thread.onSpinWait();
        }
        long end = System.nanoTime() + NANOS;
        double best = 0;
        for (int batches = 0; System.nanoTime() < end || batches < LEAST_BATCHES; batches++) {
            best = Math.max(best, 1 / loop.take());
        }
        return best;
    }
}
