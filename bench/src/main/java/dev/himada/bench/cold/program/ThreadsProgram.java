package dev.himada.bench.cold.program;

import dev.himada.AdaptiveEngine;
import dev.himada.bench.cold.job.RandomInputs;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The child JVM in which 64 threads call one engine. Its argument is {@code tuned} or {@code cold}. It prints the
 * iterations a second of each window.
 */
public final class ThreadsProgram {
    public static final long WINDOW_NANOS = 250_000_000;

    private static final int THREADS = 64;
    private static final int SIDE = 256;
    private static final int COLD_WINDOWS = 40;
    private static final int TUNED_WINDOWS = 16;

    private final List<Caller> callers = new ArrayList<>();

    private ThreadsProgram() {
        RandomInputs inputs = new RandomInputs();
        for (int i = 0; i < THREADS; i++) {
            callers.add(new Caller(inputs));
        }
    }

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
            callers.getFirst().iterate(engine);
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

    private void report(AtomicLongArray iterations) {
        for (int window = 0; window < iterations.length(); window++) {
            ChildOutput.print("rate", iterations.get(window) * 1e9 / WINDOW_NANOS);
        }
        ChildOutput.print(
                "checksum",
                callers.stream().mapToDouble(caller -> caller.checksum).sum());
    }

    /** A thread for each caller. They wait for an engine, and then count their iterations in each window. */
    private final class Run {
        private final CompletableFuture<AdaptiveEngine> started = new CompletableFuture<>();
        private final List<CompletableFuture<Void>> finished = new ArrayList<>();
        private final AtomicLongArray iterations;
        private volatile long start;

        Run(int windows) {
            iterations = new AtomicLongArray(windows);
            for (Caller caller : callers) {
                finished.add(CompletableFuture.runAsync(
                        () -> loop(caller), task -> Thread.ofPlatform().daemon().start(task)));
            }
        }

        private void loop(Caller caller) {
            AdaptiveEngine engine = started.join();
            while (true) {
                caller.iterate(engine);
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

    /** The arrays of one thread. */
    private static final class Caller {
        private final float[] x;
        private final float[] y;
        private final float[] logits;
        private final float[] a;
        private final float[] b;
        private final float[] probabilities = new float[1024];
        private final float[] c = new float[SIDE * SIDE];
        private double checksum;

        Caller(RandomInputs inputs) {
            x = inputs.uniform(4096, 1);
            y = inputs.uniform(4096, 1);
            logits = inputs.uniform(probabilities.length, 1);
            a = inputs.uniform(c.length, 1);
            b = inputs.uniform(c.length, 1);
        }

        void iterate(AdaptiveEngine engine) {
            float dot = engine.dot(x, y);
            engine.softmax(logits, probabilities);
            engine.matmul(a, b, c, SIDE);
            checksum += dot + probabilities[0] + c[0];
        }
    }
}
