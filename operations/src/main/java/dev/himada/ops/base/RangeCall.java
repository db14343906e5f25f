package dev.himada.ops.base;

import dev.himada.internal.parallel.Fold;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.internal.parallel.Workers;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of a {@link RangeDriver}'s call, where other threads can read them. A lambda that captured them would be
 * garbage after each call, so these are pooled. A driver sets the fields that its contract has, and reads no others.
 */
@SuppressWarnings("NullAway") // The operands are set for each call, and cleared so that the pool keeps none alive.
public final class RangeCall implements Fold {
    private static final ScratchPool<RangeCall> IDLE = new ScratchPool<>(RangeCall::new);

    public Object a;
    public long aOffset;
    public long aStride;
    public Object b;
    public long bOffset;
    public Object c;
    public long cOffset;
    public Object out;
    public long outOffset;
    public long outStride;

    /** The length of a row, if the items are rows. */
    public long cols;

    /** The call's scalar arguments, in the order of its contract. */
    public double p;

    public double q;

    private RangeDriver driver;

    private RangeCall() {}

    /** Begins a call with its first input. It must end with {@link #run}. */
    public static RangeCall on(Object base, long offset) {
        RangeCall call = IDLE.take();
        call.a = base;
        call.aOffset = offset;
        call.cols = 1;
        return call;
    }

    public RangeCall second(@Nullable Object base, long offset) {
        b = base;
        bOffset = offset;
        return this;
    }

    public RangeCall third(@Nullable Object base, long offset) {
        c = base;
        cOffset = offset;
        return this;
    }

    public RangeCall into(Object base, long offset) {
        out = base;
        outOffset = offset;
        return this;
    }

    /** Gives the length of a row, and the distances between the rows of the first input and of the output. */
    public RangeCall rowsOf(long length, long inputStride, long outputStride) {
        cols = length;
        aStride = inputStride;
        outStride = outputStride;
        return this;
    }

    public RangeCall scalars(double first, double second) {
        p = first;
        q = second;
        return this;
    }

    /**
     * Runs every piece and returns the joined result. The call then goes back to the pool.
     *
     * @param pieces is given each piece
     * @param workers share the parts, unless an operand is confined to this thread
     * @param items the number of elements or rows
     * @param partSize how many of them a thread takes at a time
     * @param pieceSize the most that the microkernel may be given
     */
    public long run(RangeDriver pieces, Workers workers, long items, long partSize, long pieceSize) {
        driver = pieces;
        long result = workers.unlessBrief((double) items * cols)
                .unlessConfined(a)
                .unlessConfined(b)
                .unlessConfined(c)
                .unlessConfined(out)
                .fold(items, partSize, pieceSize, this);
        driver = null;
        a = null;
        b = null;
        c = null;
        out = null;
        IDLE.give(this);
        return result;
    }

    @Override
    public long of(long first, long end) {
        return driver.piece(this, first, end - first);
    }

    @Override
    public long join(long left, long right) {
        return driver.join(this, left, right);
    }

    @Override
    public boolean isFinal(long result) {
        return driver.isFinal(result);
    }
}
