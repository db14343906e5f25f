package dev.himada.spi.family;

import dev.himada.spi.Element;
import dev.himada.spi.Shape;
import dev.himada.spi.check.Answer;
import dev.himada.spi.check.Expected;
import dev.himada.spi.check.Operand;
import dev.himada.spi.check.OutputAnswer;
import dev.himada.spi.check.PreciseSum;
import dev.himada.spi.check.ReferenceTrial;
import dev.himada.spi.check.Role;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.kernel.Rowwise;
import java.util.List;
import java.util.function.LongFunction;

/** A call of a {@link Rowwise}, and its reference. */
final class RowwiseTrial extends ReferenceTrial<Rowwise<Object>> {
    /** The relative bound of softmax holds for results above this. */
    private static final double NEGLIGIBLE = 1e-30;

    private static final int SAMPLED_ROWS = 8;
    private static final int SAMPLED_COLS = 512;

    private final Rowwise.Op op;
    private final Element element;
    private final Scratch scratch;
    private final Operand in;
    private final Operand out;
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
    }

    @Override
    public void run(Rowwise<Object> kernel) {
        kernel.apply(in.base(), in.offset(), inStride, out.base(), out.offset(), outStride, rows, in.cols());
    }

    @Override
    protected List<Operand> operands() {
        return List.of(in, out);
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
                });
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

    /** Is good to a few ulp of a double, a thousandth of the tightest bound, because it keeps the whole difference. */
    private static double expOfDifference(double x, double max) {
        double difference = x - max;
        double power = Math.exp(difference);
        return power == 0 ? 0 : power + power * PreciseSum.sumError(x, -max, difference);
    }

    private Expected probability(double value) {
        double relative = element == Element.F32 ? 2e-5 : 1e-12;
        if (value > NEGLIGIBLE) {
            return Expected.near(value, relative * value);
        }
        double half = NEGLIGIBLE * (1 + relative) / 2;
        return Expected.near(half, half);
    }
}
