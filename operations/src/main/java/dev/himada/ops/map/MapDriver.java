package dev.himada.ops.map;

import static dev.himada.ops.base.IsaKernels.PIECE;

import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.Layered;
import dev.himada.ops.base.RangeCall;
import dev.himada.ops.base.RangeDriver;

/** Maps a vector of any length. */
record MapDriver(Elementwise<Object> microkernel, Workers workers)
        implements Elementwise<Object>, RangeDriver, Layered<Elementwise<Object>> {
    /** A shorter part is over before another thread could have started it. */
    private static final int LEAST_PART = 4096;

    @Override
    public void map(
            Object a, long aOffset, Object b, long bOffset, Object out, long outOffset, long n, double p, double q) {
        if (isOnePiece(n)) {
            microkernel.map(a, aOffset, b, bOffset, out, outOffset, n, p, q);
            return;
        }
        RangeCall.on(a, aOffset)
                .second(b, bOffset)
                .into(out, outOffset)
                .scalars(p, q)
                .run(this, workers, n, workers.partSize(n, 1, LEAST_PART), PIECE);
    }

    @Override
    public long piece(RangeCall call, long first, long count) {
        microkernel.map(
                call.a,
                call.aOffset + first,
                call.b,
                call.bOffset + first,
                call.out,
                call.outOffset + first,
                count,
                call.p,
                call.q);
        return 0;
    }

    private boolean isOnePiece(long n) {
        return n <= PIECE && !workers.shares(n, LEAST_PART);
    }

    @Override
    public Elementwise<Object> upTo(long maxWork) {
        return isOnePiece(maxWork) ? microkernel : this;
    }
}
