package dev.himada.ops.solve;

import dev.himada.ops.analytics.Block;
import dev.himada.ops.analytics.RoutineContext;
import dev.himada.ops.solve.Unblocked.Triangle;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Finds what a square matrix is like. A general one is known from its first few elements. */
record Structure(Blas blas, RoutineContext context) {
    /** The rows that are compared with their columns at once. */
    private static final int STRIP = 64;

    /** Returns the half of a square that is not zero, or null if both have elements. */
    @Nullable
    Triangle triangle(Block a) {
        boolean lower = true;
        boolean upper = true;
        int n = a.rows();
        for (int i = 1; i < n && (lower || upper); i++) {
            upper = upper && context.get(a, i, 0) == 0 && blas.peak(a, i, 0, i) == 0;
            lower = lower && context.get(a, i - 1, i) == 0 && blas.peak(a, i - 1, i, n) == 0;
        }
        return upper ? Triangle.UPPER : lower ? Triangle.LOWER : null;
    }

    /** Returns whether a square is symmetric, with a positive and finite diagonal. */
    boolean mayBePositiveDefinite(Block a) {
        int n = a.rows();
        for (int i = 0; i < n; i++) {
            double diagonal = context.get(a, i, i);
            if (!(diagonal > 0 && Double.isFinite(diagonal))) {
                return false;
            }
            for (int j = 0; i < Unblocked.LEAF && j < i; j++) {
                if (context.get(a, i, j) != context.get(a, j, i)) {
                    return false;
                }
            }
        }
        return n <= Unblocked.LEAF || isSymmetric(a);
    }

    private boolean isSymmetric(Block a) {
        AtomicBoolean symmetric = new AtomicBoolean(true);
        context.workers.share(a.rows(), a.rows(), STRIP, (first, end) -> {
            Block turned = context.scratch((int) Math.min(end, STRIP), Math.min(end, 8 * STRIP));
            for (long row = first; row < end; row += STRIP) {
                long rows = Math.min(STRIP, end - row);
                for (long col = 0; col < row + rows && symmetric.get(); col += turned.cols()) {
                    long cols = Math.min(turned.cols(), row + rows - col);
                    blas.transposer.copy(a.part(col, row, cols, rows), turned);
                    for (int i = 0; i < rows; i++) {
                        if (!equal(a.part(row + i, col, 1, cols), turned.part(i, 0, 1, cols))) {
                            symmetric.set(false);
                        }
                    }
                }
            }
        });
        return symmetric.get();
    }

    /** Compares two rows by their bits, and from where those differ by their values, since the zeros are equal. */
    private boolean equal(Block row, Block other) {
        long start = context.element.bytes(row.offset());
        long otherStart = context.element.bytes(other.offset());
        long bytes = context.element.bytes(row.cols());
        long same = MemorySegment.mismatch(
                row.memory().segment, start, start + bytes, other.memory().segment, otherStart, otherStart + bytes);
        for (long j = same / context.element.bytes(); same >= 0 && j < row.cols(); j++) {
            if (context.get(row, 0, j) != context.get(other, 0, j)) {
                return false;
            }
        }
        return true;
    }
}
