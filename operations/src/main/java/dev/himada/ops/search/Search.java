package dev.himada.ops.search;

import dev.himada.ops.base.KernelOperation;

/** Finds a position in a vector. */
@FunctionalInterface
public interface Search<S> {
    /** What is sought. */
    enum Op implements KernelOperation<Search<Object>> {
        /** The first NaN, else the first greatest element; the zeros tie. The vector is not empty. */
        ARGMAX,
        /** The same for the least element. */
        ARGMIN
    }

    /** The searches for a given value. */
    enum ByValue implements KernelOperation<Search<Object>> {
        /** The first byte equal to {@code (byte) key}, or −1 if there is none. */
        INDEX_OF
    }

    /** Returns a position counted from {@code offset}. Operations that seek no given value ignore {@code key}. */
    long find(S a, long offset, long n, int key);
}
