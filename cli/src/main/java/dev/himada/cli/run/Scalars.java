package dev.himada.cli.run;

import dev.himada.cli.shell.CommandException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The operands that come from options instead of files. */
final class Scalars {
    @Option(
            names = "--lo",
            paramLabel = "X",
            converter = Decimal.class,
            description = "clamp's lower bound (default -inf).")
    double lo = Double.NEGATIVE_INFINITY;

    @Option(
            names = "--hi",
            paramLabel = "X",
            converter = Decimal.class,
            description = "clamp's upper bound (default inf).")
    double hi = Double.POSITIVE_INFINITY;

    void requireBounds() {
        if (lo == Double.NEGATIVE_INFINITY && hi == Double.POSITIVE_INFINITY) {
            throw CommandException.badInput("clamp needs a bound: give --lo, --hi or both");
        }
        if (Double.compare(lo, hi) > 0) {
            throw CommandException.badInput("--lo is " + lo + ", which is above --hi, " + hi);
        }
    }

    /** Reads a number, with infinity spelled as NumPy or as Java spells it. */
    static final class Decimal implements ITypeConverter<Double> {
        @Override
        public Double convert(String text) {
            if (!text.matches("[-+]?(inf|Infinity|(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?)")) {
                throw new TypeConversionException("'" + text + "' is not a number");
            }
            return Double.valueOf(text.replace("inf", "Infinity"));
        }
    }
}
