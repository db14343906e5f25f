package dev.himada.call;

import dev.himada.internal.Shape;
import dev.himada.trace.Subject;
import dev.himada.trace.ThreadTrace;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The kernel that one bucket runs, with the counts and timings of the calls that ran it. Each new choice gets a new
 * instance, so a timing is never credited to the wrong variant. Callers update it without synchronisation: a data race
 * loses a count or a sample, nothing more.
 */
public final class MeteredKernel<K> {
    /** Threads count in their own cache lines, because one shared counter would cost more than a short kernel. */
    private static final int STRIPES =
            Math.min(64, Integer.highestOneBit(Runtime.getRuntime().availableProcessors() * 4));

    private static final int LINE = 8;
    private static final int SAMPLES = 64;

    /** The work that costs as much as making and timing a call, so that small and large calls compare fairly. */
    private static final double OVERHEAD_WORK = 512;

    /** Set in what {@link #begin} returns for a traced call. Any other result is 0 or a time. */
    private static final long TRACED = 1;

    /** The calls so far, how many of them were timed, and the sum of those times. */
    public record Count(long calls, long timed, double timedNanos) {
        public static final Count NONE = new Count(0, 0, 0);
    }

    /** Hears of each timed call as it ends, on the caller's thread. */
    public interface Observer {
        /** Takes a call's time, and the {@linkplain #units units} of work in it. */
        void timed(MeteredKernel<?> metered, double nanos, double units);
    }

    public final K kernel;
    public final Subject subject;

    /** The calls in which the kernel gave up its bounds, because they ruled out too little of the data. */
    public final AtomicInteger misfits = new AtomicInteger();

    /** Each stripe has its count of calls, and beside it the count at which a call is next sampled. */
    private final long[] stripes = new long[(STRIPES + 1) * LINE];

    private final int timingMask;
    private final @Nullable Observer observer;
    private final float[] samples = new float[SAMPLES];

    /** One less than the period of the calls that are timed or traced. Tracing only changes it. */
    private int mask;

    private int random = (int) System.nanoTime();
    private boolean traced;
    private volatile @Nullable Runnable alarm;
    private int sampled;
    private int drained;
    private long timed;
    private double timedNanos;
    private long latestM;
    private long latestK;
    private long latestN;
    private long latestTop;

    /** Times one call in {@code period}, which is a power of two. */
    public MeteredKernel(K kernel, Subject subject, int period, @Nullable Observer observer) {
        this.kernel = kernel;
        this.subject = subject;
        this.observer = observer;
        this.timingMask = period - 1;
        sample(timingMask);
    }

    /** Returns the number of calls that each timed one stands for. */
    public int period() {
        return timingMask + 1;
    }

    /** Traces one call in {@code period}, a power of two, and at least as many as are timed; or none if it is 0. */
    void trace(int period) {
        traced = period > 0;
        if (mask != (timingMask & period - 1)) {
            sample(timingMask & period - 1);
        }
    }

    private void sample(int newMask) {
        mask = newMask;
        for (int stripe = LINE; stripe < stripes.length; stripe += LINE) {
            stripes[stripe + 1] = stripes[stripe] + 1 + (nextRandom() & mask);
        }
    }

    /** Has an action run before the next call begins, on that call's thread; or none if it is null. */
    void beforeNextCall(@Nullable Runnable action) {
        alarm = action;
        for (int stripe = LINE; action != null && stripe < stripes.length; stripe += LINE) {
            stripes[stripe + 1] = 0;
        }
    }

    private int nextRandom() {
        random = random * 1_664_525 + 1_013_904_223;
        return random >>> 16;
    }

    /** Counts a call, and returns what {@link #end} needs. */
    public long begin() {
        int stripe = (((int) Thread.currentThread().threadId() & STRIPES - 1) + 1) * LINE;
        long count = ++stripes[stripe];
        return count < stripes[stripe + 1] ? 0 : beginSampled(stripe, count);
    }

    /** Each period's sample falls at a random place in it. A fixed place would see only one of two alternating shapes. */
    private long beginSampled(int stripe, long count) {
        Runnable due = alarm;
        if (due != null) {
            alarm = null;
            due.run();
        }
        stripes[stripe + 1] = (count - 1 | mask) + 2 + (nextRandom() & mask);
        return traced ? beginTraced((nextRandom() & timingMask & ~mask) == 0) : System.nanoTime() & ~TRACED;
    }

    /** A traced call's token holds its thread's slot in its low byte, and the clock above that if it is also timed. */
    private long beginTraced(boolean timedToo) {
        long slot = ThreadTrace.current().begin(subject, mask + 1);
        return (timedToo ? System.nanoTime() << Byte.SIZE : 0) | slot << 1 | TRACED;
    }

    /** Ends a call of m×k×n, given what {@link #begin} returned. */
    public void end(long token, long m, long k, long n) {
        if (token != 0) {
            endSampled(token, m, k, n, 0);
        }
    }

    /** Ends a search that keeps {@code top} rows for each query. */
    void endSearch(long token, long queries, long cols, long candidates, long top) {
        if (token != 0) {
            endSampled(token, queries, cols, candidates, Math.min(top, candidates));
        }
    }

    /** Ends a call on a vector of {@code n} elements, and passes its result on. */
    public double endVector(long token, long n, double result) {
        end(token, 1, 1, n);
        return result;
    }

    /** Returns whether something waits for the times of this metered kernel's calls, so that none may bypass it. */
    boolean watched() {
        return traced || observer != null || subject.fallback() || subject.onDevice();
    }

    private void endSampled(long token, long m, long k, long n, long top) {
        latestTop = top;
        if ((token & TRACED) != 0) {
            endTraced(token, m, k, n, top);
        } else {
            record((double) (System.nanoTime() - token), m, k, n);
        }
    }

    private void endTraced(long token, long m, long k, long n, long top) {
        long start = token >> Byte.SIZE << Byte.SIZE;
        long nanos = start == 0 ? 0 : ((System.nanoTime() << Byte.SIZE) - start) >> Byte.SIZE;
        ThreadTrace.current().end((int) (token - start) >> 1, subject, Shape.search(m, k, n, top));
        if (start != 0) {
            record((double) nanos, m, k, n);
        }
    }

    /** Stores the time of one call, divided by its units of work. */
    public void record(double nanos, long m, long k, long n) {
        double units = units((double) m * k * n);
        int at = sampled;
        samples[at & SAMPLES - 1] = (float) (nanos / units);
        sampled = at + 1;
        timed++;
        timedNanos += nanos;
        latestM = m;
        latestK = k;
        latestN = n;
        if (observer != null) {
            observer.timed(this, nanos, units);
        }
    }

    public Count count() {
        long sum = 0;
        for (int stripe = LINE; stripe < stripes.length; stripe += LINE) {
            sum += stripes[stripe];
        }
        return new Count(sum, timed, timedNanos);
    }

    /** Returns the shape of the last call that was timed, if any was. */
    public @Nullable Shape latestShape() {
        return timed == 0 ? null : Shape.search(latestM, latestK, latestN, latestTop);
    }

    /** Returns what a time is divided by to give a cost, which does not change with size within a bucket. */
    public static double units(double work) {
        return work + OVERHEAD_WORK;
    }

    /** Returns the number of timings since the last {@link #drain}. */
    public int fresh() {
        return Math.max(0, sampled - drained);
    }

    /** Returns the latest of the costs since the last drain, oldest first. One thread drains. */
    public double[] drain() {
        int end = sampled;
        double[] costs = new double[Math.clamp(end - drained, 0, SAMPLES)];
        for (int i = 0; i < costs.length; i++) {
            costs[i] = samples[end - costs.length + i & SAMPLES - 1];
        }
        drained = end;
        return costs;
    }
}
