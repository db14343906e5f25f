package dev.himada.ops.reference;

import dev.himada.internal.check.InputPattern;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Precision;
import dev.himada.ops.math.MathConstants;

/** Moves the values of a pattern to where an operation is hardest. */
public final class HardInputs {
    /** The pattern of large values lies within {@link #REACH} of ± this. */
    private static final double CENTRE = 1000;

    private static final double REACH = 60;

    private HardInputs() {}

    /** Moves large values to within {@code reach} of ±{@code centre}. */
    public static void moveLarge(Operand a, Scratch scratch, double centre, double reach) {
        if (scratch.pattern() == InputPattern.LARGE) {
            a.replaceAll(x -> Math.signum(x) * (centre + (Math.abs(x) - CENTRE) * (reach / REACH)));
        }
    }

    /** Makes the squares of large values overflow, and at times those of ordinary values lose bits or vanish. */
    public static void forSquares(Operand a, Element element, Scratch scratch) {
        Precision precision = element.precision();
        double centre = Math.sqrt(precision.maxValue()) * (scratch.choose(2) == 0 ? 0.5 : 1e6);
        moveLarge(a, scratch, centre, centre / 2);
        if (scratch.pattern() == InputPattern.IDENTITY_RIGHT) {
            double factor = Math.sqrt(precision.minValue()) * Math.scalb(1.0, scratch.choose(32) - 12);
            a.replaceAll(x -> x * factor);
        }
    }

    /** Moves values that are spread widely, or hardly at all, to a magnitude at which a sum or a square leaves the range. */
    public static void acrossTheRange(Operand a, Element element, Scratch scratch) {
        if (scratch.wholeRange()
                && (scratch.pattern() == InputPattern.MAGNITUDES || scratch.pattern() == InputPattern.NEAR_TIES)) {
            int top = Math.getExponent(element.precision().maxValue());
            int[] exponents = {0, 0, top - 8, top / 2 + 1, top / 2 - 6, -top / 2 - 2, -top / 2 - 14, -top - 10};
            int exponent = exponents[scratch.choose(exponents.length)];
            a.replaceAll(x -> Math.scalb(x, exponent));
        }
    }

    /** Moves large values to between where their exponentials are still normal and where they have overflowed or vanished. */
    public static void forExponentials(Operand a, Element element, Scratch scratch) {
        switch (element) {
            case F32 -> moveLarge(a, scratch, 95, 11);
            case F64 -> moveLarge(a, scratch, 727, 24);
            case I8 -> throw new IllegalArgumentException("bytes have no exponential");
        }
    }

    /** Moves large values next to multiples of π/2, on both sides of where the formulas for angles end. */
    public static void forAngles(Operand a, Element element, Scratch scratch) {
        if (scratch.pattern() == InputPattern.LARGE) {
            double limit = element == Element.F32 ? MathConstants.F32.ANGLE_LIMIT : MathConstants.F64.ANGLE_LIMIT;
            a.replaceAll(x -> Math.rint((Math.abs(x) - CENTRE) / REACH * limit) * (Math.PI / 2));
        }
    }
}
