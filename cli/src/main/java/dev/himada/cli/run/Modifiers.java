package dev.himada.cli.run;

import dev.himada.api.Activation;
import dev.himada.api.Encoding;
import dev.himada.api.Metric;
import dev.himada.cli.tensor.ArrayFile;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Text;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that only some families take. */
final class Modifiers {
    @Option(names = "--lo", paramLabel = "X", description = "clamp's lower bound (default -inf).")
    double lo = Double.NEGATIVE_INFINITY;

    @Option(names = "--hi", paramLabel = "X", description = "clamp's upper bound (default inf).")
    double hi = Double.POSITIVE_INFINITY;

    @Option(
            names = "--alpha",
            paramLabel = "X",
            description = "The factor of scale, axpy, matmul and gemv (default 1).")
    double alpha = 1;

    @Option(names = "--add", paramLabel = "FILE", description = "What matmul, gemv or scatter-add adds to.")
    @Nullable
    ArrayFile add;

    @Option(names = "--beta", paramLabel = "X", description = "The factor of --add (default 1).")
    double beta = 1;

    @Option(names = "--transpose-a", description = "Transpose the first matrix.")
    boolean transposeA;

    @Option(names = "--transpose-b", description = "Transpose the second matrix.")
    boolean transposeB;

    @Option(names = "--bias", paramLabel = "FILE", description = "What matmul adds to each row.")
    @Nullable
    ArrayFile bias;

    @Option(
            names = "--activation",
            paramLabel = "F",
            description = "What matmul applies last: none, relu, gelu or silu.")
    Activation activation = Activation.NONE;

    @Option(names = "--gain", paramLabel = "FILE", description = "What layer-norm or rms-norm multiplies each row by.")
    @Nullable
    ArrayFile gain;

    @Option(names = "--shift", paramLabel = "FILE", description = "What layer-norm adds to each row.")
    @Nullable
    ArrayFile shift;

    @Option(
            names = "--epsilon",
            paramLabel = "X",
            description = "What layer-norm or rms-norm adds under the root (default 1e-5).")
    double epsilon = 1e-5;

    @Option(
            names = "--metric",
            paramLabel = "M",
            description = "For score and top-k: dot (default), cosine or squared-distance.")
    Metric metric = Metric.DOT;

    @Option(
            names = "--encoding",
            paramLabel = "E",
            description =
                    "Narrow the rows of score and top-k, or the second matrix of matmul, to f16, bf16, int8, int4 or binary.")
    @Nullable
    Encoding encoding;

    @Option(names = "--k", paramLabel = "N", description = "How many results top-k or largest finds (default 10).")
    int k = 10;

    @Option(
            names = "--ids",
            paramLabel = "FILE",
            description = "The rows to score, to gather or to add to, counted from 0.")
    @Nullable
    ArrayFile ids;

    @Option(names = "--heads", paramLabel = "N", description = "How many heads attention has (default 1).")
    int heads = 1;

    @Option(names = "--causal", description = "Hide the keys after each query from attention.")
    boolean causal;

    @Option(
            names = "--lengths",
            paramLabel = "FILE",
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

    /** Returns how many results to find among so many. */
    int results(int candidates) {
        if (k < 1) {
            throw CommandException.badInput("--k is " + k + ", but must be 1 or more");
        }
        return Math.min(k, candidates);
    }

    /** Tells picocli how to read each type of value. */
    static final class Converters implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec spec) {
            spec.commandLine()
                    .registerConverter(ArrayFile.class, ArrayFile::parse)
                    .registerConverter(double.class, Modifiers::decimal)
                    .registerConverter(Activation.class, text -> choose(Activation.values(), text))
                    .registerConverter(Encoding.class, text -> choose(Encoding.values(), text))
                    .registerConverter(Metric.class, text -> choose(Metric.values(), text));
            return spec;
        }
    }

    private static <E extends Enum<E>> E choose(E[] choices, String text) {
        return Stream.of(choices)
                .filter(choice -> Text.label(choice).equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new TypeConversionException("'" + text + "' is not one of "
                        + Stream.of(choices).map(Text::label).toList()));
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
    private static double decimal(String text) {
        if (!text.matches("[-+]?(inf|Infinity|(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?)")) {
            throw new TypeConversionException("'" + text + "' is not a number");
        }
        return Double.parseDouble(text.replace("inf", "Infinity"));
    }
}
