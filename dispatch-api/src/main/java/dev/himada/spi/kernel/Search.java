package dev.himada.spi.kernel;

/** Finds a position in a vector. */
@FunctionalInterface
public interface Search<S> {
    /** What is sought. */
    enum Op {
        /** The first NaN, else the first greatest element; the zeros tie. The vector is not empty. */
        ARGMAX,
        /** The same for the least element. */
        ARGMIN
    }

    /** Returns a position counted from {@code offset}. Operations that seek no given value ignore {@code key}. */
    long find(S a, long offset, long n, int key);
}
