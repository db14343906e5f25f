package dev.himada.spi.family;

import dev.himada.spi.Element;
import dev.himada.spi.check.InputPattern;
import dev.himada.spi.check.Operand;
import dev.himada.spi.check.Precision;
import dev.himada.spi.check.Scratch;

/** Moves the values of a pattern to where an operation is hardest. */
final class Ranges {
    /** The pattern of large values lies within {@link #REACH} of ± this. */
    private static final double CENTRE = 1000;

    private static final double REACH = 60;

    private Ranges() {}

    /** Moves large values to within {@code reach} of ±{@code centre}. */
    static void moveLarge(Operand a, Scratch scratch, double centre, double reach) {
        if (scratch.pattern() == InputPattern.LARGE) {
            a.replaceAll(x -> Math.signum(x) * (centre + (Math.abs(x) - CENTRE) * (reach / REACH)));
        }
    }

    /** Makes the squares of large values overflow, and at times those of ordinary values lose bits or vanish. */
    static void forSquares(Operand a, Element element, Scratch scratch) {
        Precision precision = Precision.of(element);
        double centre = Math.sqrt(precision.maxValue()) * (scratch.choose(2) == 0 ? 0.5 : 1e6);
        moveLarge(a, scratch, centre, centre / 2);
        if (scratch.pattern() == InputPattern.IDENTITY_RIGHT) {
            double factor = Math.sqrt(precision.minValue()) * Math.scalb(1.0, scratch.choose(32) - 12);
            a.replaceAll(x -> x * factor);
        }
    }
}
