package dev.himada.cli.run;

import dev.himada.api.Activation;
import dev.himada.api.Encoding;
import dev.himada.api.Metric;
import dev.himada.cli.tensor.ArrayFile;
import dev.himada.tools.terminal.CommandException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that only some families take. */
final class Modifiers {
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

    @Option(
            names = "--alpha",
            paramLabel = "X",
            converter = Decimal.class,
            description = "The factor of scale, axpy, matmul and gemv (default 1).")
    double alpha = 1;

    @Option(
            names = "--add",
            paramLabel = "FILE",
            converter = FileName.class,
            description = "What matmul, gemv or scatter-add adds to.")
    @Nullable
    ArrayFile add;

    @Option(
            names = "--beta",
            paramLabel = "X",
            converter = Decimal.class,
            description = "The factor of --add (default 1).")
    double beta = 1;

    @Option(names = "--transpose-a", description = "Transpose the first matrix.")
    boolean transposeA;

    @Option(names = "--transpose-b", description = "Transpose the second matrix.")
    boolean transposeB;

    @Option(
            names = "--bias",
            paramLabel = "FILE",
            converter = FileName.class,
            description = "What matmul adds to each row.")
    @Nullable
    ArrayFile bias;

    @Option(
            names = "--activation",
            paramLabel = "F",
            converter = ActivationName.class,
            description = "What matmul applies last: none, relu, gelu or silu.")
    Activation activation = Activation.NONE;

    @Option(
            names = "--gain",
            paramLabel = "FILE",
            converter = FileName.class,
            description = "What layer-norm or rms-norm multiplies each row by.")
    @Nullable
    ArrayFile gain;

    @Option(
            names = "--shift",
            paramLabel = "FILE",
            converter = FileName.class,
            description = "What layer-norm adds to each row.")
    @Nullable
    ArrayFile shift;

    @Option(
            names = "--epsilon",
            paramLabel = "X",
            converter = Decimal.class,
            description = "What layer-norm or rms-norm adds under the root (default 1e-5).")
    double epsilon = 1e-5;

    @Option(
            names = "--metric",
            paramLabel = "M",
            converter = MetricName.class,
            description = "For score and top-k: dot (default), cosine or squared-distance.")
    Metric metric = Metric.DOT;

    @Option(
            names = "--encoding",
            paramLabel = "E",
            converter = EncodingName.class,
            description =
                    "Narrow the rows of score and top-k, or the second matrix of matmul, to f16, bf16, int8, int4 or binary.")
    @Nullable
    Encoding encoding;

    @Option(names = "--k", paramLabel = "N", description = "How many results top-k or largest finds (default 10).")
    int k = 10;

    @Option(
            names = "--ids",
            paramLabel = "FILE",
            converter = FileName.class,
            description = "The rows to score or to add to, counted from 0.")
    @Nullable
    ArrayFile ids;

    @Option(names = "--heads", paramLabel = "N", description = "How many heads attention has (default 1).")
    int heads = 1;

    @Option(names = "--causal", description = "Hide the keys after each query from attention.")
    boolean causal;

    @Option(
            names = "--lengths",
            paramLabel = "FILE",
            converter = FileName.class,
            description = "The tokens in each sequence of an attention batch.")
    @Nullable
    ArrayFile lengths;

    @Option(names = "--byte", paramLabel = "N", description = "What memchr looks for: -128 to 255.")
    @Nullable
    Integer sought;

    /** Returns the files that options name, by option, in the order in which they are read. */
    Map<String, ArrayFile> files() {
        Map<String, ArrayFile> files = new LinkedHashMap<>();
        Optional.ofNullable(add).ifPresent(file -> files.put("--add", file));
        Optional.ofNullable(bias).ifPresent(file -> files.put("--bias", file));
        Optional.ofNullable(gain).ifPresent(file -> files.put("--gain", file));
        Optional.ofNullable(shift).ifPresent(file -> files.put("--shift", file));
        Optional.ofNullable(ids).ifPresent(file -> files.put("--ids", file));
        Optional.ofNullable(lengths).ifPresent(file -> files.put("--lengths", file));
        return files;
    }

    /** Returns a constant as options and family names spell it. */
    static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static <E extends Enum<E>> E choose(E[] choices, String text) {
        return Stream.of(choices)
                .filter(choice -> label(choice).equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new TypeConversionException("'" + text + "' is not one of "
                        + Stream.of(choices).map(Modifiers::label).toList()));
    }

    static final class FileName implements ITypeConverter<ArrayFile> {
        @Override
        public ArrayFile convert(String text) {
            return ArrayFile.parse(text);
        }
    }

    static final class ActivationName implements ITypeConverter<Activation> {
        @Override
        public Activation convert(String text) {
            return choose(Activation.values(), text);
        }
    }

    static final class EncodingName implements ITypeConverter<Encoding> {
        @Override
        public Encoding convert(String text) {
            return choose(Encoding.values(), text);
        }
    }

    static final class MetricName implements ITypeConverter<Metric> {
        @Override
        public Metric convert(String text) {
            return choose(Metric.values(), text);
        }
    }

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
