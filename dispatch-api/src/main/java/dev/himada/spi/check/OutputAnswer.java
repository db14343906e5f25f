package dev.himada.spi.check;

import java.util.function.LongFunction;

/** The answer for a call that fills an operand: all of it, or a grid of samples that includes its edges. */
public final class OutputAnswer implements Answer {
    /** Gives the reference a row at a time, so that what a row's elements share is computed once. */
    @FunctionalInterface
    public interface Rows {
        LongFunction<Expected> row(long row);
    }

    private final Operand output;
    private final long[] rows;
    private final long[] cols;
    private final Expected[] expected;

    /** Works out the reference. The limits, of at least 2, apply only to timing operands. */
    public OutputAnswer(Scratch scratch, Operand output, int rowLimit, int colLimit, Rows reference) {
        this.output = output;
        this.rows = sample(output.rows(), scratch.timing() ? rowLimit : Integer.MAX_VALUE);
        this.cols = sample(output.cols(), scratch.timing() ? colLimit : Integer.MAX_VALUE);
        this.expected = new Expected[Math.multiplyExact(rows.length, cols.length)];
        int next = 0;
        for (long row : rows) {
            LongFunction<Expected> line = reference.row(row);
            for (long col : cols) {
                expected[next++] = line.apply(col);
            }
        }
    }

    /** Spends a quarter of the samples at each end, where the tails are, and spreads the rest. */
    private static long[] sample(long count, int limit) {
        long[] positions = new long[(int) Math.min(count, limit)];
        int end = Math.max(1, limit / 4);
        for (int i = 0; i < positions.length; i++) {
            if (count <= limit || i < end) {
                positions[i] = i;
            } else if (i >= limit - end) {
                positions[i] = count - (limit - i);
            } else {
                positions[i] = end + (count - 2L * end) * (i - end + 1) / (limit - 2L * end + 1);
            }
        }
        return positions;
    }

    @Override
    public long compare() throws MismatchException {
        long hash = 0;
        int next = 0;
        for (long row : rows) {
            for (long col : cols) {
                double actual = output.current(row, col);
                Expected wanted = expected[next++];
                if (!wanted.accepts(actual)) {
                    throw new MismatchException(
                            output.describe(row, col) + ": expected " + wanted + " but got " + actual);
                }
                // The rotation brings down the high bits, which are all that a widened float has.
                hash = Long.rotateLeft((hash + Double.doubleToLongBits(actual)) * 0x9E3779B97F4A7C15L, 29);
            }
        }
        return hash;
    }
}
