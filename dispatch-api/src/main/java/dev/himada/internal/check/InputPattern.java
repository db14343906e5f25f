package dev.himada.internal.check;

/** What the operands of a trial hold. Each pattern exposes a mistake that the others can miss. */
public enum InputPattern {
    /** Ordinary values, which use every bit of the mantissa. */
    RANDOM(Fill.UNIFORM, Fill.UNIFORM, Fill.UNIFORM),
    /** Sums are exact and extremes tie, so one lost or repeated term shows. */
    INTEGERS(Fill.INTEGERS, Fill.INTEGERS, Fill.INTEGERS),
    /** One element at the edge of a block decides the answer. */
    ONE_HOT(Fill.HOT_EDGE, Fill.SIGNS, Fill.ZERO),
    /** The last element decides the answer. */
    LAST_HOT(Fill.HOT_LAST, Fill.SIGNS, Fill.ZERO),
    /** A product copies its second operand, so any loss of precision shows. */
    IDENTITY_LEFT(Fill.DIAGONAL, Fill.UNIFORM, Fill.ZERO),
    /** A product copies its first operand. */
    IDENTITY_RIGHT(Fill.UNIFORM, Fill.DIAGONAL, Fill.ZERO),
    /** Values of one sign that differ only in their last bits. */
    NEAR_TIES(Fill.CLOSE, Fill.CLOSE, Fill.UNIFORM),
    NANS(Fill.SOME_NANS, Fill.UNIFORM, Fill.UNIFORM),
    INFINITY_TIMES_ZERO(Fill.SOME_INFINITIES, Fill.TERNARY, Fill.INTEGERS),
    ZERO_TIMES_INFINITY(Fill.TERNARY, Fill.SOME_INFINITIES, Fill.INTEGERS),
    SIGNED_ZEROS(Fill.SIGNED_ZEROS, Fill.SIGNS, Fill.SIGNED_ZEROS),
    SUBNORMALS(Fill.SUBNORMAL, Fill.INTEGERS, Fill.SUBNORMAL),
    /** Values whose exponentials overflow or underflow. */
    LARGE(Fill.LARGE, Fill.UNIFORM, Fill.UNIFORM),
    /** Runs and whole rows of −∞. */
    MASKED(Fill.MASKED, Fill.SIGNS, Fill.UNIFORM),
    /** Every kind of special value, side by side. */
    SPECIALS(Fill.SPECIAL, Fill.SPECIAL, Fill.SPECIAL),
    /** Magnitudes from 2<sup>−24</sup> to 2<sup>7</sup>, which reach every branch of an approximation. */
    MAGNITUDES(Fill.SPREAD, Fill.SPREAD, Fill.SPREAD);

    private final Fill first;
    private final Fill second;
    private final Fill addend;

    InputPattern(Fill first, Fill second, Fill addend) {
        this.first = first;
        this.second = second;
        this.addend = addend;
    }

    Fill fill(Role role) {
        return switch (role) {
            case ONLY, FIRST -> first;
            case SECOND -> second;
            case ADDEND -> addend;
        };
    }
}
