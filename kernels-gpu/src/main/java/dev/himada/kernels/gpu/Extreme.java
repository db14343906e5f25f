package dev.himada.kernels.gpu;

import dev.himada.spi.Element;
import dev.himada.spi.kernel.Search;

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
        long segments = Math.ceilDiv(n, Kernels.BEST_SEGMENT);
        long pairs = Kernels.best(lane, values, 1, n, sign, true, 1);
        lane.download(pairs, 0, 2 * segments * element.bytes(), pinned -> {
            for (long segment = 0; segment < segments; segment++) {
                double candidate = sign * Kernels.get(element, pinned, 2 * segment + 1);
                if (position < 0 || candidate > key || (Double.isNaN(candidate) && !Double.isNaN(key))) {
                    key = candidate;
                    position =
                            first + segment * Kernels.BEST_SEGMENT + (long) Kernels.get(element, pinned, 2 * segment);
                }
            }
        });
    }

    long position() {
        return position;
    }
}
