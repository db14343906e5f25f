package dev.himada.ops.search;

import static dev.himada.ops.base.IsaKernels.PIECE;

import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.Layered;
import dev.himada.ops.base.RangeCall;
import dev.himada.ops.base.RangeDriver;
import org.jspecify.annotations.Nullable;

/** Searches a vector of any length: for an extreme element, or for a byte if there is no op. */
record SearchDriver(Search.@Nullable Op op, Element element, Search<Object> microkernel, Workers workers)
        implements Search<Object>, RangeDriver, Layered<Search<Object>> {
    @Override
    public long find(Object a, long offset, long n, int key) {
        if (n <= PIECE) {
            return microkernel.find(a, offset, n, key);
        } else if (op != null) {
            return findInPieces(a, offset, n, key);
        }
        // A byte is most often found near the start, sooner than another thread could wake.
        long early = microkernel.find(a, offset, PIECE, key);
        return early >= 0 ? early : after(PIECE, findInPieces(a, offset + PIECE, n - PIECE, key));
    }

    private long findInPieces(Object a, long offset, long n, int key) {
        return RangeCall.on(a, offset).scalars(key, 0).run(this, workers, n, workers.partSize(n, 1, PIECE / 2), PIECE);
    }

    @Override
    public long piece(RangeCall call, long first, long count) {
        return after(first, microkernel.find(call.a, call.aOffset + first, count, (int) call.p));
    }

    private static long after(long skipped, long position) {
        return position < 0 ? -1 : skipped + position;
    }

    @Override
    public long join(RangeCall call, long left, long right) {
        if (op == null) {
            return left >= 0 ? left : right;
        }
        double first = element.get(call.a, call.aOffset + left);
        double second = element.get(call.a, call.aOffset + right);
        return Double.isNaN(first) || (op == Op.ARGMAX ? second <= first : second >= first) ? left : right;
    }

    @Override
    public boolean isFinal(long position) {
        return op == null && position >= 0;
    }

    @Override
    public Search<Object> upTo(long maxWork) {
        return maxWork <= PIECE ? microkernel : this;
    }
}
