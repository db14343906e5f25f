package dev.himada.kernels.gpu;

import dev.himada.ops.search.Search;
import dev.himada.spi.memory.Element;

/** Finds the argmax or argmin of a vector that arrives in pieces, in order. */
final class Extreme {
    private final double sign;
    private double key;
    private long position = -1;

    Extreme(Search.Op op) {
        this.sign = op == Search.Op.ARGMAX ? 1 : -1;
    }

    /** Queues the search of {@code n} elements, which start at position {@code first} of the vector. */
    void search(Lane lane, long values, long first, long n) {
        Element element = lane.element();
        long runs = Math.ceilDiv(n, Kernels.FOLD_RUN);
        lane.download(Kernels.extreme(lane, values, n, sign), 0, 2 * runs * element.bytes(), pinned -> {
            for (long run = 0; run < runs; run++) {
                double candidate = Kernels.get(element, pinned, 2 * run + 1);
                if (position < 0 || candidate > key || (Double.isNaN(candidate) && !Double.isNaN(key))) {
                    key = candidate;
                    position = first + run * Kernels.FOLD_RUN + (long) Kernels.get(element, pinned, 2 * run);
                }
            }
        });
    }

    long position() {
        return position;
    }
}
