package dev.himada.ops.search;

import static dev.himada.ops.base.IsaKernels.PIECE;

import dev.himada.internal.memory.Element;
import dev.himada.ops.base.Layered;
import org.jspecify.annotations.Nullable;

/** Searches a vector of any length a piece at a time: for an extreme element, or for a byte if there is no op. */
record PiecewiseSearch<S>(Search.@Nullable Op op, Element element, Search<S> microkernel)
        implements Search<S>, Layered<Search<S>> {
    @Override
    public long find(S a, long offset, long n, int key) {
        long best = microkernel.find(a, offset, Math.min(n, PIECE), key);
        for (long done = PIECE; done < n && (op != null || best < 0); done += PIECE) {
            best = better(a, offset, best, done, microkernel.find(a, offset + done, Math.min(n - done, PIECE), key));
        }
        return best;
    }

    /** Returns the answer for two runs from the answer for each. The later run begins at {@code start}. */
    long better(S a, long offset, long earlier, long start, long later) {
        if (op == null) {
            return earlier >= 0 || later < 0 ? earlier : start + later;
        }
        double first = element.get(a, offset + earlier);
        double second = element.get(a, offset + start + later);
        return Double.isNaN(first) || (op == Op.ARGMAX ? second <= first : second >= first) ? earlier : start + later;
    }

    @Override
    public Search<S> upTo(long maxWork) {
        return maxWork <= PIECE ? microkernel : this;
    }
}
