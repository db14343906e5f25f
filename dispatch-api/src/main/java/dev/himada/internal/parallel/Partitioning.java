package dev.himada.internal.parallel;

import dev.himada.internal.memory.Memory;
import org.jspecify.annotations.Nullable;

/** Decides how a call is shared out among threads. */
public final class Partitioning {
    /** The most parts for each thread. Several even out a core that is slow or late. */
    public static final int PER_THREAD = 4;

    private Partitioning() {}

    /** Returns the size of a part of {@code n} items, each of {@code work}: a positive multiple of {@code granule}. */
    public static long size(long n, double work, long granule, Workers workers) {
        return workers.partSize(n, work, granule);
    }

    public static int count(long n, long size) {
        return (int) Math.ceilDiv(n, size);
    }

    /** Returns whether only the calling thread may touch an operand. */
    public static boolean confined(@Nullable Object a, @Nullable Object b, @Nullable Object c) {
        return confined(a) || confined(b) || confined(c);
    }

    public static boolean confined(@Nullable Object base) {
        return base instanceof Memory memory && memory.confined;
    }
}
