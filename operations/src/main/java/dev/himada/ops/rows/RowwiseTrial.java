package dev.himada.ops.rows;

import dev.himada.internal.Shape;
import dev.himada.internal.check.Answer;
import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.OutputAnswer;
import dev.himada.internal.check.PreciseSum;
import dev.himada.internal.check.ReferenceTrial;
import dev.himada.internal.check.Role;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Precision;
import dev.himada.ops.reference.HardInputs;
import dev.himada.ops.reference.ReferenceSums;
import dev.himada.ops.reference.ScaledNorm;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A call of a {@link Rowwise}, and its reference. */
final class RowwiseTrial extends ReferenceTrial<Rowwise<Object>> {
    /** The relative bound of softmax holds for results above this. */
    private static final double NEGLIGIBLE = 1e-30;

    private static final Map<Element, Double> SOFTMAX_ERROR = Map.of(Element.F32, 2e-5, Element.F64, 1e-12);

    private static final double[] EPSILONS = {1e-5, 1e-5, 1e-12, 0.25, 0};

    private static final int SAMPLED_ROWS = 8;
    private static final int SAMPLED_COLS = 512;

    private final Rowwise.Op op;
    private final Element element;
    private final Scratch scratch;
    private final Operand in;
    private final Operand out;
    private final @Nullable Operand gain;
    private final @Nullable Operand shift;
    private final double epsilon;
    private final int rows;
    private final long inStride;
    private final long outStride;

    RowwiseTrial(Rowwise.Op op, Element element, Shape shape, Scratch scratch) {
        this.op = op;
        this.element = element;
        this.scratch = scratch;
        this.rows = Math.toIntExact(shape.m());
        this.in = scratch.input("in", Role.FIRST, element, rows, shape.n());
        this.out = scratch.outputOrInPlace("out", element, in);
        this.inStride = in.rowStride();
        this.outStride = out.rowStride();
        boolean layer = op == Rowwise.Op.LAYER_NORM;
        boolean gained = (layer || op == Rowwise.Op.RMS_NORM) && scratch.choose(3) != 1;
        this.gain = gained ? scratch.input("gain", Role.SECOND, element, 1, shape.n()) : null;
        this.shift =
                layer && scratch.choose(3) != 1 ? scratch.input("shift", Role.ADDEND, element, 1, shape.n()) : null;
        this.epsilon = element.round(EPSILONS[scratch.choose(EPSILONS.length)]);
        if (op == Rowwise.Op.NORMALIZE) {
            HardInputs.forSquares(in, element, scratch);
        } else if (layer) {
            // With a mean of thousands of deviations, E[x²] − mean² cancels to noise.
            HardInputs.moveLarge(in, scratch, 1000, 0.3);
        }
        if (op != Rowwise.Op.SOFTMAX) {
            HardInputs.acrossTheRange(in, element, scratch);
        }
    }

    @Override
    public void run(Rowwise<Object> kernel) {
        kernel.apply(
                in.base(),
                in.offset(),
                inStride,
                out.base(),
                out.offset(),
                outStride,
                rows,
                in.cols(),
                gain == null ? null : gain.base(),
                gain == null ? 0 : gain.offset(),
                shift == null ? null : shift.base(),
                shift == null ? 0 : shift.offset(),
                epsilon);
    }

    @Override
    protected List<Operand> operands() {
        return List.of(in, out, gain == null ? in : gain, shift == null ? in : shift);
    }

    @Override
    protected Answer answer() {
        return new OutputAnswer(
                scratch,
                out,
                SAMPLED_ROWS,
                SAMPLED_COLS,
                switch (op) {
                    case SOFTMAX -> this::softmax;
                    case NORMALIZE -> this::normalize;
                    case LAYER_NORM, RMS_NORM -> this::standardize;
                });
    }

    @Override
    protected String parameters() {
        return ", with epsilon " + epsilon + (gain == null ? "" : ", gain") + (shift == null ? "" : ", shift");
    }

    private LongFunction<Expected> normalize(long row) {
        Precision precision = element.precision();
        ScaledNorm length = ScaledNorm.of(element, in, row);
        double norm = length.value();
        if (length.degenerate()) {
            return col -> Expected.exactly(in.initial(row, col) / (norm == 0 ? 1 : norm));
        }
        if (!scratch.wholeRange() && Math.min(norm, 1 / norm) < precision.minNormal()) {
            return col -> Expected.ANYTHING;
        }
        double relative = (ReferenceSums.EPSILONS + 2) * precision.epsilon();
        return col -> {
            double value = Math.scalb(in.initial(row, col), -length.exponent()) / length.root();
            return Expected.near(value, relative * Math.abs(value) + precision.minValue());
        };
    }

    private LongFunction<Expected> standardize(long row) {
        Moments moments = new Moments(element, in, row, op == Rowwise.Op.LAYER_NORM, epsilon);
        return col -> moments.expected(
                in.initial(row, col),
                gain == null ? 1 : gain.initial(0, col),
                shift == null ? 0 : shift.initial(0, col));
    }

    private LongFunction<Expected> softmax(long row) {
        double[] weights = new double[(int) in.distinctCols()];
        double max = Double.NEGATIVE_INFINITY;
        for (int col = 0; col < weights.length; col++) {
            max = Math.max(max, in.initial(row, col));
        }
        if (!Double.isFinite(max)) {
            return col -> Expected.exactly(Double.NaN);
        }
        PreciseSum sum = new PreciseSum(Element.F64);
        for (int col = 0; col < weights.length; col++) {
            weights[col] = expOfDifference(in.initial(row, col), max);
            sum.add(weights[col], 1, in.repeats(col));
        }
        double total = sum.value();
        return col -> in.initial(row, col) == Double.NEGATIVE_INFINITY
                ? Expected.exactly(0)
                : probability(weights[(int) (col % weights.length)] / total);
    }

    /** Returns exp(x − max) to a few ulp of a double, by adding back what the subtraction lost in rounding. */
    private static double expOfDifference(double x, double max) {
        double difference = x - max;
        double power = Math.exp(difference);
        return power == 0 ? 0 : power + power * PreciseSum.sumError(x, -max, difference);
    }

    private Expected probability(double value) {
        double relative = Objects.requireNonNull(SOFTMAX_ERROR.get(element));
        if (value > NEGLIGIBLE) {
            return Expected.near(value, relative * value);
        }
        double half = NEGLIGIBLE * (1 + relative) / 2;
        return Expected.near(half, half);
    }
}
