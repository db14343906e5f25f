package dev.himada.internal.parallel;

/**
 * A call on several threads. Each kernel shape has a subclass that holds the call's arguments, and pools its instances,
 * so that a call allocates nothing.
 */
@SuppressWarnings("NullAway") // The fields are set for each call, and cleared so that the pool keeps no operand alive.
public abstract class ParallelCall implements Loop {
    public Object a;
    public Object b;
    public Object out;
    public long aOffset;
    public long bOffset;
    public long outOffset;

    /** The items to share out, and how many make a part. */
    public long items;

    public long size;

    public final void operands(
            Object first, long firstOffset, Object second, long secondOffset, Object output, long outputOffset) {
        a = first;
        aOffset = firstOffset;
        b = second;
        bOffset = secondOffset;
        out = output;
        outOffset = outputOffset;
    }

    /** Runs the job, on this thread alone if an operand is confined to it. Returns the number of parts. */
    public final int share(Workers workers, long count, long partSize, boolean confined) {
        items = count;
        size = partSize;
        int parts = Partitioning.count(count, partSize);
        try {
            (confined || Partitioning.confined(a, b, out) ? Workers.NONE : workers)
                    .run(count, partSize, partSize, this);
        } finally {
            a = null;
            b = null;
            out = null;
        }
        return parts;
    }

    @Override
    public final void run(long first, long end) {
        run((int) (first / size), first, end - first);
    }

    /** Does {@code count} items, from item {@code first}. */
    protected abstract void run(int part, long first, long count);
}
