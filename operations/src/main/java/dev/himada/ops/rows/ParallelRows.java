package dev.himada.ops.rows;

import dev.himada.internal.parallel.ParallelCall;
import dev.himada.internal.parallel.Partitioning;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.IsaKernels;
import org.jspecify.annotations.Nullable;

/** Shares the rows of a matrix among threads. A few long rows are instead each worked on by all of them. */
final class ParallelRows implements Rowwise<Object> {
    private final Rowwise<Object> serial;
    private final Rowwise<Object> withinRow;
    private final Workers workers;
    private final ScratchPool<Call> calls = new ScratchPool<>(Call::new);

    ParallelRows(Rowwise<Object> serial, Rowwise<Object> withinRow, Workers workers) {
        this.serial = serial;
        this.withinRow = withinRow;
        this.workers = workers;
    }

    @Override
    public void apply(
            Object in,
            long inOffset,
            long inStride,
            Object out,
            long outOffset,
            long outStride,
            int rows,
            long cols,
            @Nullable Object gain,
            long gainOffset,
            @Nullable Object shift,
            long shiftOffset,
            double epsilon) {
        if (rows < workers.threads() && cols > IsaKernels.PIECE) {
            withinRow.apply(
                    in,
                    inOffset,
                    inStride,
                    out,
                    outOffset,
                    outStride,
                    rows,
                    cols,
                    gain,
                    gainOffset,
                    shift,
                    shiftOffset,
                    epsilon);
            return;
        }
        Call call = calls.take();
        call.operands(in, inOffset, in, 0, out, outOffset);
        call.inStride = inStride;
        call.outStride = outStride;
        call.cols = cols;
        call.gain = gain;
        call.gainOffset = gainOffset;
        call.shift = shift;
        call.shiftOffset = shiftOffset;
        call.epsilon = epsilon;
        call.share(
                workers,
                rows,
                Partitioning.size(rows, (double) cols, 1, workers),
                Partitioning.confined(gain, shift, null));
        call.gain = null;
        call.shift = null;
        calls.give(call);
    }

    private final class Call extends ParallelCall {
        long inStride;
        long outStride;
        long cols;

        @Nullable
        Object gain;

        long gainOffset;

        @Nullable
        Object shift;

        long shiftOffset;
        double epsilon;

        @Override
        protected void run(int part, long first, long count) {
            serial.apply(
                    a,
                    aOffset + first * inStride,
                    inStride,
                    out,
                    outOffset + first * outStride,
                    outStride,
                    (int) count,
                    cols,
                    gain,
                    gainOffset,
                    shift,
                    shiftOffset,
                    epsilon);
        }
    }
}
