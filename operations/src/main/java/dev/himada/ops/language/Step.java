package dev.himada.ops.language;

import dev.himada.ops.map.MapOperation;

/**
 * One operation on a strip of elements. It names its operands and its result by <b>places</b>. A place from 0 up is a strip: first
 * those of the pass's arrays, and then its slots for temporaries. A negative place is the complement of the index of a number.
 *
 * @param op an {@link Operator} or a {@link MapOperation}
 * @param to the place of the result, or the index of a reduction
 * @param x the first operand
 * @param y the second, or the first again
 * @param z the third, or the one before again
 * @param uses how often later steps read the result
 */
public record Step(Enum<?> op, int to, int x, int y, int z, int uses) {
    /** Returns whether an operation is an instruction or two, so that it is worth doing in registers along with its neighbours. */
    public static boolean isLight(Enum<?> op) {
        if (op instanceof MapOperation map) {
            return !map.approximate() && map != MapOperation.FLOOR && map != MapOperation.CEIL;
        }
        return op != Operator.REMAINDER && !Operator.isReduction(op);
    }

    /** Returns its rough cost, in exponentials. */
    double cost() {
        return op == Operator.REMAINDER ? 50 : op instanceof MapOperation map ? map.additions() / 10.0 : 0.1;
    }
}
