package dev.himada.ops.reduce;

import dev.himada.ops.base.KernelOperation;

/** The exact dot product of signed bytes. */
@FunctionalInterface
public interface ByteDot<S> {
    /** The microkernel. */
    enum Op implements KernelOperation<ByteDot<Object>> {
        DOT
    }

    long dot(S a, long aOffset, S b, long bOffset, long n);
}
