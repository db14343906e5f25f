package dev.himada.kernels.gpu.offload;

import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.stream.GpuKernels;
import dev.himada.kernels.gpu.stream.GpuStream;
import dev.himada.ops.search.Search;

/** Finds the argmax or argmin of a vector that is searched piece by piece, from first to last. */
final class ExtremeSearch {
    private final double sign;
    private double key;
    private long position = -1;

    ExtremeSearch(Search.Op op) {
        this.sign = op == Search.Op.ARGMAX ? 1 : -1;
    }

    /** Queues the search of {@code n} elements, which start at position {@code first} of the vector. */
    void search(GpuStream stream, long values, long first, long n) {
        Element element = stream.element();
        long runs = Math.ceilDiv(n, GpuKernels.FOLD_RUN);
        stream.download(GpuKernels.extreme(stream, values, n, sign), 0, 2 * runs * element.bytes(), pinned -> {
            for (long run = 0; run < runs; run++) {
                double candidate = GpuKernels.get(element, pinned, 2 * run + 1);
                if (position < 0 || candidate > key || (Double.isNaN(candidate) && !Double.isNaN(key))) {
                    key = candidate;
                    position = first + run * GpuKernels.FOLD_RUN + (long) GpuKernels.get(element, pinned, 2 * run);
                }
            }
        });
    }

    long position() {
        return position;
    }
}
