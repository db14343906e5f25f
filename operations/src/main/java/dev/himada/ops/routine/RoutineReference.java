package dev.himada.ops.routine;

import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.PreciseSum;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Precision;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reference.ReferenceSums;
import dev.himada.ops.reference.ScaledNorm;
import java.util.BitSet;
import java.util.function.LongFunction;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;

/** What is right for each routine, given the initial values of its operands. */
@SuppressWarnings("ArrayRecordComponent") // The indices are the trial's own.
record RoutineReference(RoutineOp op, Element element, Operand in, Operand other, int[] indices, Operand out) {
    private static final int MEAN_EPSILONS = 130;
    private static final int VARIANCE_EPSILONS = 400;

    /** Returns the reference for a row of the output. Its columns are asked for in rising order. */
    LongFunction<Expected> row(long row) {
        return switch (op) {
            case SUM_COLUMNS ->
                col -> sum(in.rows(), i -> in.initial(i, col), i -> 1).within(ReferenceSums.EPSILONS);
            case MEAN_COLUMNS, VARIANCE_COLUMNS -> col -> statistic(in.rows(), i -> in.initial(i, col));
            case SUM_ROWS -> i -> ReferenceSums.sum(element, in, i, x -> x).within(ReferenceSums.EPSILONS);
            case NORM_ROWS -> i -> ScaledNorm.of(element, in, i).expected();
            case TRANSPOSE -> col -> Expected.exactly(in.initial(col, row));
            case BROADCAST_ADD, BROADCAST_SUBTRACT, BROADCAST_MULTIPLY, BROADCAST_DIVIDE -> {
                MapOperation map = op.map();
                yield col ->
                        Expected.exactly(element.round(map.plain(in.initial(row, col), other.initial(0, col), 0, 0)));
            }
            case GRAM ->
                col -> sum(in.rows(), i -> in.initial(i, row), i -> in.initial(i, col))
                        .within((double) in.rows() + 2);
            case SCATTER_ADD -> col -> scattered(row, col);
            case GATHER -> col -> Expected.exactly(in.initial(indices[(int) row], col));
            case CUMSUM -> runningSums();
            case SORT -> {
                double[] sorted = LongStream.range(0, in.cols())
                        .mapToDouble(i -> in.initial(0, i))
                        .sorted()
                        .toArray();
                yield i -> Expected.exactly(sorted[(int) i]);
            }
            case CONV1D ->
                col -> sum(other.cols(), i -> in.initial(0, col + i), i -> other.initial(0, i))
                        .within((double) other.cols() + 2);
            case MEAN, VARIANCE, LARGEST -> throw new IllegalStateException(op + " has no rows of output");
        };
    }

    private PreciseSum sum(long n, LongToDoubleFunction a, LongToDoubleFunction b) {
        PreciseSum sum = new PreciseSum(element);
        for (long i = 0; i < n; i++) {
            sum.add(a.applyAsDouble(i), b.applyAsDouble(i), 1);
        }
        return sum;
    }

    /** Returns the reference for the mean or the variance of n values. */
    Expected statistic(long n, LongToDoubleFunction values) {
        boolean variance = op == RoutineOp.VARIANCE || op == RoutineOp.VARIANCE_COLUMNS;
        Precision precision = element.precision();
        double peak = LongStream.range(0, n)
                .mapToDouble(i -> Math.abs(values.applyAsDouble(i)))
                .filter(Double::isFinite)
                .max()
                .orElse(0);
        // Large values are scaled down, so that no sum of this reference overflows.
        int shift = Math.max(0, Math.getExponent(peak) - 20);
        LongToDoubleFunction x = i -> Math.scalb(values.applyAsDouble(i), -shift);
        Expected total = sum(n, x, i -> 1).within(MEAN_EPSILONS);
        double mean = total.value() / (double) n;
        if (!Double.isFinite(mean)) {
            return Expected.exactly(variance ? Double.NaN : mean);
        }
        double meanError = total.error() / (double) n + precision.epsilon() * Math.abs(mean) + precision.minValue();
        if (!variance) {
            return Expected.near(Math.scalb(mean, shift), Math.scalb(meanError, shift));
        }
        LongToDoubleFunction deviation = i -> x.applyAsDouble(i) - mean;
        double offset = sum(n, deviation, i -> 1).value() / (double) n;
        double value = sum(n, deviation, deviation).value() / (double) n - offset * offset;
        double error =
                VARIANCE_EPSILONS * precision.epsilon() * (value + meanError * meanError) + 2 * precision.minValue();
        if (Math.scalb(value + error, 2 * shift) > precision.maxValue()) {
            return Math.scalb(value - error, 2 * shift) > precision.maxValue()
                    ? Expected.exactly(Double.POSITIVE_INFINITY)
                    : Expected.ANYTHING;
        }
        return Expected.near(Math.scalb(value, 2 * shift), Math.scalb(error, 2 * shift));
    }

    private Expected scattered(long row, long col) {
        PreciseSum sum = new PreciseSum(element);
        sum.add(out.initial(row, col), 1, 1);
        for (int i = 0; i < in.rows(); i++) {
            if (indices[i] == row) {
                sum.add(in.initial(i, col), 1, 1);
            }
        }
        return sum.within(ReferenceSums.EPSILONS);
    }

    private LongFunction<Expected> runningSums() {
        PreciseSum sum = new PreciseSum(element);
        long[] next = {0};
        return col -> {
            while (next[0] <= col) {
                sum.add(in.initial(0, next[0]++), 1, 1);
            }
            return sum.within(ReferenceSums.EPSILONS);
        };
    }

    /** Returns the indices of the greatest elements, by a search for each in turn. */
    int[] largest() {
        int[] found = new int[(int) Math.min(indices.length, in.cols())];
        BitSet taken = new BitSet();
        for (int rank = 0; rank < found.length; rank++) {
            int best = taken.nextClearBit(0);
            for (int i = best; i < in.cols(); i = taken.nextClearBit(i + 1)) {
                // Subtracting from 0 makes the zeros tie, and NaN compares greatest.
                best = Double.compare(0.0 - in.initial(0, i), 0.0 - in.initial(0, best)) < 0 ? i : best;
            }
            taken.set(best);
            found[rank] = best;
        }
        return found;
    }
}
