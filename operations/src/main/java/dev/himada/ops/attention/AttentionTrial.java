package dev.himada.ops.attention;

import dev.himada.internal.Shape;
import dev.himada.internal.check.Answer;
import dev.himada.internal.check.Expected;
import dev.himada.internal.check.InputPattern;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.OutputAnswer;
import dev.himada.internal.check.PreciseSum;
import dev.himada.internal.check.ReferenceTrial;
import dev.himada.internal.check.Role;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.memory.Precision;
import dev.himada.internal.memory.RowFormat;
import dev.himada.ops.analytics.Block;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/** A call of {@link Attention}, and its reference. A timed call has one head and one sequence. */
final class AttentionTrial extends ReferenceTrial<Attention> {
    private static final int SAMPLED_ROWS = 4;
    private static final int SAMPLED_COLS = 8;
    private static final Map<Element, Double> SOFTMAX_ERROR = Map.of(Element.F32, 2e-5, Element.F64, 1e-12);
    private static final double NEGLIGIBLE = 1e-30;

    private final Element element;
    private final Scratch scratch;
    private final Attention.Sequences sequences;
    private final int depth;
    private final int cols;
    private final double scale;
    private final List<Operand> operands;
    private final List<Block> blocks;

    /** The keys and values in 16 bits, if small integers make that exact. */
    private final List<EncodedRows> narrow;

    AttentionTrial(Element element, Shape shape, Scratch scratch) {
        this.element = element;
        this.scratch = scratch;
        int heads = 1 + scratch.choose(2);
        int m = Math.toIntExact(shape.m());
        int n = Math.clamp(shape.n(), 1, Integer.MAX_VALUE);
        // The shape's own sequence comes first. An empty one and a short one may follow.
        boolean batch = scratch.choose(2) == 1;
        this.sequences = new Attention.Sequences(
                heads,
                1,
                batch ? new int[] {m, 0, 2} : new int[] {m},
                batch ? new int[] {n, 0, 3} : new int[] {n},
                m <= n && scratch.choose(2) == 1);
        this.depth = Math.clamp(shape.k(), 1, Integer.MAX_VALUE);
        this.cols = depth + scratch.choose(2);
        this.scale = element.round(1 / Math.sqrt(depth));
        long queries = m + (batch ? 2L : 0);
        long keys = n + (batch ? 3L : 0);
        this.operands = List.of(
                scratch.input("q", Role.FIRST, element, queries, (long) heads * depth),
                scratch.input("k", Role.SECOND, element, keys, (long) heads * depth),
                scratch.input("v", Role.SECOND, element, keys, (long) heads * cols),
                scratch.output("out", element, queries, (long) heads * cols));
        if (sequences.causal() && m > 1 && scratch.pattern() == InputPattern.INTEGERS) {
            // Some queries must not notice these.
            operands.get(2).set(n - 1, 0, Double.NaN);
            operands.get(2).set(n - 1 - scratch.choose(m - 1), cols - 1, Double.NEGATIVE_INFINITY);
            operands.get(1).set(n - 1, (long) heads * depth - 1, Double.NaN);
        }
        this.blocks = operands.stream().map(Block::of).toList();
        RowFormat format = depth % 2 == 0 ? RowFormat.F16 : RowFormat.BF16;
        this.narrow = element == Element.F32 && scratch.pattern() == InputPattern.INTEGERS
                ? List.of(narrowed(operands.get(1), format), narrowed(operands.get(2), format))
                : List.of();
    }

    private static EncodedRows narrowed(Operand operand, RowFormat format) {
        int cols = (int) operand.cols();
        byte[] bytes = new byte[Math.toIntExact(operand.rows() * format.bytes(cols))];
        for (int i = 0; i < bytes.length / 2; i++) {
            float value = (float) operand.initial(i / cols, i % cols);
            RowFormat.setHalf(
                    bytes,
                    2 * i,
                    format == RowFormat.F16
                            ? Float.floatToFloat16(value)
                            : (short) (Float.floatToIntBits(value) >> Short.SIZE));
        }
        return new EncodedRows(
                format, Memory.of(bytes), 0, format.bytes(cols), (int) operand.rows(), cols, null, null, null);
    }

    @Override
    public void run(Attention kernel) {
        if (narrow.isEmpty()) {
            kernel.attend(blocks.get(0), blocks.get(1), blocks.get(2), sequences, scale, blocks.get(3));
        } else {
            kernel.attend(blocks.get(0), narrow.get(0), narrow.get(1), sequences, scale, blocks.get(3));
        }
    }

    @Override
    protected List<Operand> operands() {
        return operands;
    }

    @Override
    protected Answer answer() {
        return new OutputAnswer(scratch, operands.get(3), SAMPLED_ROWS, SAMPLED_COLS, row -> {
            List<LongFunction<Expected>> heads = IntStream.range(0, sequences.heads())
                    .mapToObj(head -> head(row, head))
                    .toList();
            return col -> heads.get((int) (col / cols)).apply(col);
        });
    }

    private LongFunction<Expected> head(long row, int head) {
        int sequence = row < sequences.queries()[0] ? 0 : 2;
        long firstKey = sequence == 0 ? 0 : sequences.keys()[0];
        double[] weights = new double
                [sequences.visible(
                        sequence, (int) (sequence == 0 ? row : row - sequences.queries()[0]))];
        double magnitude = 0;
        for (int key = 0; key < weights.length; key++) {
            PreciseSum logit = new PreciseSum(element);
            double terms = 0;
            for (long p = (long) head * depth; p < (head + 1L) * depth; p++) {
                logit.add(operands.get(0).initial(row, p), operands.get(1).initial(firstKey + key, p), 1);
                terms += Math.abs(
                        operands.get(0).initial(row, p) * operands.get(1).initial(firstKey + key, p));
            }
            weights[key] = scale * logit.value();
            magnitude = Math.max(magnitude, scale * terms);
        }
        Precision precision = element.precision();
        double logitError = (depth + 2) * precision.epsilon() * magnitude;
        double relative = Math.expm1(2 * logitError)
                + Objects.requireNonNull(SOFTMAX_ERROR.get(element))
                + (weights.length + 2) * precision.epsilon();
        double max = Arrays.stream(weights).max().orElseThrow();
        Arrays.setAll(weights, key -> Math.exp(weights[key] - max));
        double total = Arrays.stream(weights).sum();
        return col -> {
            double value = 0;
            double error = 0;
            for (int key = 0; key < weights.length; key++) {
                double v = operands.get(2).initial(firstKey + key, col);
                double weight = weights[key] / total;
                value += weight * v;
                error += (relative * weight + NEGLIGIBLE) * Math.abs(v) + precision.minValue();
            }
            return logitError < 0.1 && error < relative * precision.maxValue() / 4
                    ? Expected.near(value, error)
                    : Expected.ANYTHING;
        };
    }

    @Override
    protected String parameters() {
        return ", with " + sequences.heads() + " heads" + (sequences.causal() ? ", causal" : "");
    }
}
