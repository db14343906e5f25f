package dev.himada.ops.reference;

import dev.himada.spi.check.InputPattern;
import dev.himada.spi.check.Operand;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.memory.Element;
import dev.himada.spi.memory.Precision;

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

    /** Moves large values to between where their exponentials are still normal and where they have overflowed or vanished. */
    public static void forExponentials(Operand a, Element element, Scratch scratch) {
        switch (element) {
            case F32 -> moveLarge(a, scratch, 95, 11);
            case F64 -> moveLarge(a, scratch, 727, 24);
            case I8 -> throw new IllegalArgumentException("bytes have no exponential");
        }
    }
}
