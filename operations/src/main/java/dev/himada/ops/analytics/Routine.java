package dev.himada.ops.analytics;

/** An operation on one or two matrices or vectors. {@code RoutineOp} says what each takes. Any size may be 0. */
@FunctionalInterface
public interface Routine {
    /** Stands for the indices of a routine that has none. */
    int[] NO_INDICES = {};

    /** Returns the result if that is one number, and otherwise 0. An operand that is not needed repeats {@code in}. */
    double run(Block in, Block other, int[] indices, Block out);
}
