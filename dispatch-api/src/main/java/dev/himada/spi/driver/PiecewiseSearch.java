package dev.himada.spi.driver;

import static dev.himada.spi.leaf.Leaves.PIECE;

import dev.himada.spi.Element;
import dev.himada.spi.kernel.Search;

/** Searches a vector of any length a piece at a time. */
record PiecewiseSearch<S>(Search.Op op, Element element, Search<S> leaf) implements Search<S>, Layered<Search<S>> {
    @Override
    public long find(S a, long offset, long n, int key) {
        long best = leaf.find(a, offset, Math.min(n, PIECE), key);
        for (long done = PIECE; done < n; done += PIECE) {
            best = better(a, offset, best, done + leaf.find(a, offset + done, Math.min(n - done, PIECE), key));
        }
        return best;
    }

    /** Returns the answer for two runs, from the answer for each. */
    long better(S a, long offset, long earlier, long later) {
        double first = Cells.get(element, a, offset + earlier);
        double second = Cells.get(element, a, offset + later);
        return Double.isNaN(first) || second <= first ? earlier : later;
    }

    @Override
    public Search<S> upTo(long maxWork) {
        return maxWork <= PIECE ? leaf : this;
    }
}
