package dev.himada.ops.reduce;

import static dev.himada.ops.base.IsaKernels.PIECE;

import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.Layered;
import dev.himada.ops.base.RangeCall;
import dev.himada.ops.base.RangeDriver;

/** Takes the dot product of any number of bytes. */
public record ByteDotDriver(ByteDot<Object> microkernel, Workers workers)
        implements ByteDot<Object>, RangeDriver, Layered<ByteDot<Object>> {
    @Override
    public long dot(Object a, long aOffset, Object b, long bOffset, long n) {
        return n <= PIECE
                ? microkernel.dot(a, aOffset, b, bOffset, n)
                : RangeCall.on(a, aOffset)
                        .second(b, bOffset)
                        .run(this, workers, n, workers.partSize(n, 1, PIECE), PIECE);
    }

    @Override
    public long piece(RangeCall call, long first, long count) {
        return microkernel.dot(call.a, call.aOffset + first, call.b, call.bOffset + first, count);
    }

    @Override
    public ByteDot<Object> upTo(long maxWork) {
        return maxWork <= PIECE ? microkernel : this;
    }
}
