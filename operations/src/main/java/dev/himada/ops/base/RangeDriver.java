package dev.himada.ops.base;

/**
 * A kernel for calls of any size, made from a microkernel that takes one piece of a vector or a few rows of a matrix. It
 * passes a short call straight on. It puts the arguments of a longer one in a {@link RangeCall}, and is then given the pieces.
 */
public interface RangeDriver {
    /** Gives the microkernel {@code count} elements or rows from {@code first} on. Returns their result, or 0 if there is none. */
    long piece(RangeCall call, long first, long count);

    /** Returns the result of two neighbouring ranges from the result of each. */
    default long join(RangeCall call, long left, long right) {
        return left + right;
    }

    /** Returns whether no later piece can change a result. */
    default boolean isFinal(long result) {
        return false;
    }
}
