package dev.himada.internal.check;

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

    /** Works out the reference. The limits, of at least 2, apply only to large operands. */
    public OutputAnswer(Scratch scratch, Operand output, int rowLimit, int colLimit, Rows reference) {
        this.output = output;
        this.rows = scratch.sample(output.rows(), rowLimit);
        this.cols = scratch.sample(output.cols(), colLimit);
        this.expected = new Expected[Math.multiplyExact(rows.length, cols.length)];
        int next = 0;
        for (long row : rows) {
            LongFunction<Expected> line = reference.row(row);
            for (long col : cols) {
                expected[next++] = line.apply(col);
            }
        }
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
                hash = Hashes.addValue(hash, actual);
            }
        }
        return hash;
    }
}
