package dev.himada.race;

import dev.himada.custom.CustomDescriptor;
import dev.himada.dispatch.Candidate;
import dev.himada.internal.Traits;
import dev.himada.store.Machine;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** Runs kernels until the JIT has finished with them. They take turns, so that their compilations overlap. */
final class Warmup<K> {
    /** The calls after which the JIT has queued a method for its optimising compiler. */
    private static final int HOT_CALLS = 12_000;

    /** The time after which a kernel's loops have made it hot, however few the calls. */
    private static final long HOT_NANOS = 15_000_000;

    /** A kernel has settled when it has gained less than a tenth for this long. */
    private static final long QUIET_NANOS = 12_000_000;

    /** The same for a family that always allocates, where allocation cannot show that the code is still uncompiled. */
    private static final long LONG_QUIET_NANOS = 150_000_000;

    private static final double GAIN = 0.9;

    /** The longest warm-up of plain Java, which may allocate even when it is compiled. */
    private static final long TIMEOUT_NANOS = 200_000_000;

    /**
     * The longest warm-up of Vector API code and downcalls. They are far too slow until compiled, and the JIT's queue
     * may be long.
     */
    private static final long LONG_TIMEOUT_NANOS = 4_000_000_000L;

    /** Whether this JVM has the compiler that removes short-lived objects. */
    private static final boolean OPTIMISES = Machine.optimises();

    private final BatchTimer<K> timer;
    private final long start = System.nanoTime();
    private double best = Double.POSITIVE_INFINITY;
    private long lastGain = start;
    private long busy;

    private Warmup(BatchTimer<K> timer) {
        this.timer = timer;
    }

    /** Warms the timers, and returns the candidates that are still uncompiled Vector API code at the end. */
    static <K> Set<Candidate<K>> settle(List<BatchTimer<K>> timers, Runnable checkpoint) {
        List<Warmup<K>> warming = new ArrayList<>();
        timers.forEach(timer -> warming.add(new Warmup<>(timer)));
        // All go on until all are done. One that is waiting in the compiler's queue behind the others looks settled.
        for (boolean done = warming.isEmpty(); !done; ) {
            checkpoint.run();
            warming.removeIf(one -> one.timer.failed());
            done = true;
            for (Warmup<K> one : warming) {
                done &= one.step();
            }
            if (warming.stream().allMatch(Warmup::hot)) {
                // What is left to do is the compiler's, which may need this core.
                LockSupport.parkNanos(1_000_000);
            }
        }
        Set<Candidate<K>> cold = new HashSet<>();
        for (BatchTimer<K> timer : timers) {
            if (timer.candidate.needsCompiling() && timer.allocated()) {
                cold.add(timer.candidate);
            }
        }
        return cold;
    }

    /** Takes one sample, and returns whether this kernel is done. */
    private boolean step() {
        long before = System.nanoTime();
        double nanos = timer.sample();
        long now = System.nanoTime();
        busy += now - before;
        if (nanos < best * GAIN || !reachedThreshold()) {
            best = Math.min(best, nanos);
            lastGain = now;
        }
        long timeout = stopsAllocating(timer.candidate) || declaresVectors(timer.candidate)
                ? LONG_TIMEOUT_NANOS
                : TIMEOUT_NANOS;
        return timer.failed()
                || now - start > timeout
                || (!timer.allocated() && now - lastGain > (timer.alwaysAllocates() ? LONG_QUIET_NANOS : QUIET_NANOS));
    }

    /** Returns whether a kernel allocates only until it is compiled. */
    static boolean stopsAllocating(Candidate<?> candidate) {
        return candidate.needsCompiling() || (candidate.traits().code() == Traits.Code.NATIVE && OPTIMISES);
    }

    /** A user's variant with a vector width may be Vector API code. The calls of a custom family may allocate in any case. */
    private static boolean declaresVectors(Candidate<?> candidate) {
        return OPTIMISES
                && candidate.traits().code() == Traits.Code.JAVA
                && candidate.traits().vectorBits() > 0
                && !(candidate.bucket.family instanceof CustomDescriptor);
    }

    private boolean reachedThreshold() {
        return timer.calls() >= HOT_CALLS || busy >= HOT_NANOS;
    }

    private boolean hot() {
        return timer.allocated() ? timer.calls() >= HOT_CALLS : reachedThreshold();
    }
}
