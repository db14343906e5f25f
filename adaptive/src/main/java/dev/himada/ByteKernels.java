package dev.himada;

import dev.himada.api.Bytes;
import dev.himada.call.VectorCalls;

/** The kernels of {@link AdaptiveEngine} on bytes. */
public sealed interface ByteKernels permits AdaptiveEngine {
    /** Returns the index of the first such byte, or −1. */
    default int indexOf(byte[] data, byte value) {
        return calls().indexOf(data, value);
    }

    /** Returns the index of the first such byte, or −1. */
    default long indexOf(Bytes data, byte value) {
        return calls().indexOf(data, value);
    }

    /** Returns the exact dot product of two int8 vectors of one length. */
    default long dot(byte[] a, byte[] b) {
        return calls().byteDot(a, b);
    }

    /** Returns the exact dot product of two int8 vectors of one length. */
    default long dot(Bytes a, Bytes b) {
        return calls().byteDot(a, b);
    }

    private VectorCalls calls() {
        return ((AdaptiveEngine) this).vectors;
    }
}
