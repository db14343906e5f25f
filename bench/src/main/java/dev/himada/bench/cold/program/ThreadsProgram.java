package dev.himada.bench.cold.program;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Storage;
import dev.himada.bench.cold.job.NamedCall;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/**
 * The child JVM in which 64 threads call one engine. Its argument is {@code tuned} or {@code cold}. It prints the
 * iterations a second of each window.
 */
public final class ThreadsProgram {
    public static final long WINDOW_NANOS = 250_000_000;

    private static final int THREADS = 64;
    private static final List<String> CALLS = List.of("dot 4096", "softmax 1024", "matmul 256x256x256");
    private static final int COLD_WINDOWS = 40;
    private static final int TUNED_WINDOWS = 16;

    /** Each thread has arrays of its own. */
    private final List<List<NamedCall>> callers = Stream.generate(() -> CALLS.stream()
                    .map(name -> new NamedCall(name, Storage.HEAP))
                    .toList())
            .limit(THREADS)
            .toList();

    private ThreadsProgram() {}

    public static void main(String[] args) {
        ThreadsProgram program = new ThreadsProgram();
        switch (args[0]) {
            case "tuned" -> program.tuned();
            case "cold" -> program.cold();
            default -> throw new IllegalArgumentException("the mode must be tuned or cold");
        }
    }

    private void tuned() {
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            var unused = iteration(callers.getFirst(), engine).getAsDouble();
            engine.tune();
            JitWarmup.repeatUntilQuiet(() -> new Run(4).release(engine, System.nanoTime()));
            report(new Run(TUNED_WINDOWS).release(engine, System.nanoTime()));
        }
    }

    private void cold() {
        Run run = new Run(COLD_WINDOWS);
        long start = System.nanoTime();
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            report(run.release(engine, start));
        }
    }

    private static DoubleSupplier iteration(List<NamedCall> caller, AdaptiveEngine engine) {
        List<DoubleSupplier> calls =
                caller.stream().map(call -> call.on(engine)).toList();
        return () -> calls.stream().mapToDouble(DoubleSupplier::getAsDouble).sum();
    }

    private static void report(AtomicLongArray iterations) {
        for (int window = 0; window < iterations.length(); window++) {
            ChildOutput.print("rate", iterations.get(window) * 1e9 / WINDOW_NANOS);
        }
    }

    /** A thread for each caller. They wait for an engine, and then count their iterations in each window. */
    private final class Run {
        private final CompletableFuture<AdaptiveEngine> started = new CompletableFuture<>();
        private final List<CompletableFuture<Void>> finished = new ArrayList<>();
        private final AtomicLongArray iterations;
        private volatile long start;

        Run(int windows) {
            iterations = new AtomicLongArray(windows);
            for (List<NamedCall> caller : callers) {
                finished.add(CompletableFuture.runAsync(
                        () -> loop(caller), task -> Thread.ofPlatform().daemon().start(task)));
            }
        }

        private void loop(List<NamedCall> caller) {
            DoubleSupplier iteration = iteration(caller, started.join());
            while (true) {
                var unused = iteration.getAsDouble();
                long window = (System.nanoTime() - start) / WINDOW_NANOS;
                if (window >= iterations.length()) {
                    return;
                }
                iterations.incrementAndGet((int) window);
            }
        }

        /** Lets the threads go, and returns their counts when the last window has ended. */
        AtomicLongArray release(AdaptiveEngine engine, long startNanos) {
            start = startNanos;
            started.complete(engine);
            finished.forEach(CompletableFuture::join);
            return iterations;
        }
    }
}
