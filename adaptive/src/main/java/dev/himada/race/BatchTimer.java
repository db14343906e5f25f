package dev.himada.race;

import dev.himada.dispatch.Candidate;
import dev.himada.dispatch.VariantState;
import dev.himada.internal.check.Trial;
import java.util.List;

/** Times one kernel on one trial, in batches. A kernel that throws or is wrong is quarantined. */
final class BatchTimer<K> {
    private static final int MAX_BATCH = 1 << 20;
    private static final long WAKING_NANOS = 1_000_000;

    /** A woken worker may be put on its waker's core, and the scheduler takes some milliseconds to move it. */
    private static final long SPREADING_NANOS = 10_000_000;

    private static final double WELL_AHEAD = 0.85;

    final Candidate<K> candidate;
    private final K kernel;
    private final List<Trial<K>> trials;
    private final long sampleNanos;
    private Trial<K> trial;
    private int batch = 1;
    private double latest;
    private long calls;
    private boolean allocated;

    BatchTimer(Candidate<K> candidate, List<Trial<K>> trials, long sampleNanos) {
        this.candidate = candidate;
        this.kernel = candidate.kernel();
        this.trials = trials;
        this.trial = trials.getFirst();
        this.sampleNanos = sampleNanos;
    }

    /** Runs one batch and returns the time of a call. Then sizes the next batch to fill a sample. */
    double sample() {
        long bytes = JvmCounters.allocatedBytes();
        long start = System.nanoTime();
        try {
            repeat(trial, kernel, batch);
        } catch (OutOfMemoryError e) {
            throw e;
        } catch (Throwable e) {
            candidate.fail(e);
        }
        double nanos = Math.max(1, System.nanoTime() - start) / (double) batch;
        allocated = !alwaysAllocates() && JvmCounters.allocatedBytes() - bytes >= 16L * batch;
        calls += batch;
        latest = nanos;
        batch = (int) Math.clamp(sampleNanos / nanos, 1, Math.min(MAX_BATCH, batch * 8));
        return nanos;
    }

    /** Moves to the operands of a round, and wakes the kernel's threads: for longer while it is not well ahead of {@code rivalNanos}. */
    void enter(int round, double rivalNanos) {
        trial = trials.get(round % trials.size());
        if (candidate.threaded() && latest < SPREADING_NANOS) {
            // Workers have parked since the last round. A stream of calls would find them awake.
            long start = System.nanoTime();
            do {
                sample();
            } while (System.nanoTime() - start < (latest > WELL_AHEAD * rivalNanos ? SPREADING_NANOS : WAKING_NANOS)
                    && !failed());
        }
    }

    /** Samples until a batch is long enough to time, and returns the last sample. */
    double calibrate() {
        int before;
        double nanos;
        do {
            before = batch;
            nanos = sample();
        } while (batch > 2 * before && !failed());
        return nanos;
    }

    private static <K> void repeat(Trial<K> trial, K kernel, int count) {
        for (int i = 0; i < count; i++) {
            trial.run(kernel);
        }
    }

    /** Checks the result at the trial's own size. */
    void check() {
        try {
            trial.check(kernel);
        } catch (OutOfMemoryError e) {
            throw e;
        } catch (Throwable e) {
            candidate.fail(e);
        }
    }

    boolean failed() {
        return !candidate.ready() && candidate.state() != VariantState.COMPILING;
    }

    /** Returns whether the family allocates however well it is compiled, so that only its times can show that it is. */
    boolean alwaysAllocates() {
        return candidate.bucket.family.allocates();
    }

    /** Returns whether the last batch allocated on every call, as only uncompiled code does. */
    boolean allocated() {
        return allocated;
    }

    long calls() {
        return calls;
    }
}
