package dev.himada.ops.solve;

import dev.himada.ops.analytics.Block;
import dev.himada.ops.analytics.RoutineContext;

/** The steps that a factorisation takes without blocking, in plain Java. The native ones give the same bits. */
record Unblocked(RoutineContext context) {
    /** The most rows that these take. A system of up to this order is not blocked at all. */
    static final int LEAF = 16;

    /** The half of a square that is read. The native kernel knows the ordinals. */
    enum Triangle {
        UNIT_LOWER,
        LOWER,
        UPPER
    }

    long substitute(Block x, Block unused, Block triangle, double kind) {
        boolean upper = kind == Triangle.UPPER.ordinal();
        int last = x.rows() - 1;
        for (int step = 0; step <= last; step++) {
            int i = upper ? last - step : step;
            for (int earlier = 0; earlier < step; earlier++) {
                int p = upper ? last - earlier : earlier;
                subtract(x, i, 0, context.get(triangle, i, p), p);
            }
            if (kind != Triangle.UNIT_LOWER.ordinal()) {
                divide(x, i, 0, context.get(triangle, i, i));
            }
        }
        return 0;
    }

    long cholesky(Block a) {
        for (int j = 0; j < a.rows(); j++) {
            for (int p = 0; p < j; p++) {
                subtract(a, j, j, context.get(a, p, j), p);
            }
            if (!(context.get(a, j, j) > 0)) {
                return j;
            }
            divide(a, j, j, context.element.round(Math.sqrt(context.get(a, j, j))));
            for (int i = j + 1; i < a.rows(); i++) {
                context.set(a, i, j, context.get(a, j, i));
            }
        }
        return a.rows();
    }

    long lu(Block columns, Block pivots) {
        for (int j = 0; j < columns.rows(); j++) {
            int pivot = j;
            for (int i = j + 1; i < columns.cols(); i++) {
                pivot = Math.abs(context.get(columns, j, i)) > Math.abs(context.get(columns, j, pivot)) ? i : pivot;
            }
            context.set(pivots, 0, j, pivot - j);
            for (int p = 0; p < columns.rows(); p++) {
                swap(columns, p, j, p, pivot);
            }
            divide(columns, j, j + 1, context.get(columns, j, j));
            for (int later = j + 1; later < columns.rows(); later++) {
                subtract(columns, later, j + 1, context.get(columns, later, j), j);
            }
        }
        return 0;
    }

    long interchange(Block a, Block pivots) {
        for (int i = 0; i < a.rows(); i++) {
            int other = i + (int) context.get(pivots, 0, i);
            for (int j = 0; j < a.cols(); j++) {
                swap(a, i, j, other, j);
            }
        }
        return 0;
    }

    /** Subtracts a multiple of another row, from one column on. */
    private void subtract(Block a, int row, int from, double factor, int other) {
        for (int j = from; j < a.cols(); j++) {
            context.set(a, row, j, context.get(a, row, j) - context.element.round(factor * context.get(a, other, j)));
        }
    }

    private void divide(Block a, int row, int from, double divisor) {
        for (int j = from; j < a.cols(); j++) {
            context.set(a, row, j, context.get(a, row, j) / divisor);
        }
    }

    private void swap(Block a, int row, int col, int otherRow, int otherCol) {
        double kept = context.get(a, row, col);
        context.set(a, row, col, context.get(a, otherRow, otherCol));
        context.set(a, otherRow, otherCol, kept);
    }
}
