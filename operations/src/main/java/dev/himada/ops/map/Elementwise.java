package dev.himada.ops.map;

/** Computes each output element from the input elements at the same position, by a {@link MapOperation}. */
@FunctionalInterface
public interface Elementwise<S> {

    /** Writes {@code n} elements. The output may be an input exactly. An operation on one vector is passed it twice. */
    void map(S a, long aOffset, S b, long bOffset, S out, long outOffset, long n, double p, double q);
}
