package dev.himada.spi.kernel;

/** The exact dot product of signed bytes. */
@FunctionalInterface
public interface ByteDot<S> {
    long dot(S a, long aOffset, S b, long bOffset, long n);
}
