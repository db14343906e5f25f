package dev.himada.bench.cold.program;

import dev.himada.AdaptiveEngine;
import dev.himada.bench.cold.job.ColdJob;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

/**
 * The child JVM that runs a fixed job. Its arguments are {@code JOB size}, {@code JOB tuned STEPS} or
 * {@code JOB cold STEPS}.
 */
public final class JobProgram {
    private static final double TUNED_NANOS = 3e9;

    private final ColdJob job;
    private long firstResult;
    private long lastResult;
    private double checksum;

    private JobProgram(ColdJob job) {
        this.job = job;
    }

    public static void main(String[] args) throws IOException {
        JobProgram program = new JobProgram(ColdJob.named(args[0]));
        switch (args[1]) {
            case "size" -> program.size();
            case "tuned" -> program.tuned(Long.parseLong(args[2]));
            case "cold" -> program.cold(Long.parseLong(args[2]));
            default -> throw new IllegalArgumentException("the mode must be size, tuned or cold");
        }
    }

    /** Finds the number of steps that takes 3 s when tuned, and leaves a profile in the home. */
    private void size() {
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            long steps = job.period();
            run(engine, steps);
            engine.tune();
            while (time(engine, steps) < TUNED_NANOS / 6) {
                steps *= 2;
            }
            warm(engine, steps);
            for (int i = 0; i < 2; i++) {
                steps = Math.max(1, Math.round(steps * TUNED_NANOS / time(engine, steps)));
            }
            ChildOutput.print("steps", steps);
        }
    }

    /** Runs the job once for each line of the input. The engine is paused, so that it does nothing in between. */
    private void tuned(long steps) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            run(engine, steps);
            engine.tune();
            warm(engine, steps);
            engine.pause();
            while (in.readLine() != null) {
                long start = System.nanoTime();
                run(engine, steps);
                report(start);
            }
        }
    }

    private void cold(long steps) {
        long start = System.nanoTime();
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            run(engine, steps);
            report(start);
        }
    }

    private void warm(AdaptiveEngine engine, long steps) {
        JitWarmup.repeatUntilQuiet(() -> run(engine, Math.max(1, steps / 6)));
    }

    private double time(AdaptiveEngine engine, long steps) {
        long start = System.nanoTime();
        run(engine, steps);
        return (double) (lastResult - start);
    }

    private void run(AdaptiveEngine engine, long steps) {
        job.prepare();
        double sum = job.step(engine, 0);
        firstResult = System.nanoTime();
        for (long index = 1; index < steps; index++) {
            sum += job.step(engine, index);
        }
        lastResult = System.nanoTime();
        checksum = sum;
    }

    private void report(long start) {
        ChildOutput.print("first-nanos", firstResult - start);
        ChildOutput.print("checksum", checksum);
        ChildOutput.print("nanos", lastResult - start);
    }
}
