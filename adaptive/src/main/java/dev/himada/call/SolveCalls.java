package dev.himada.call;

import dev.himada.api.MatrixView;
import dev.himada.internal.Arguments;
import dev.himada.internal.Family;
import dev.himada.internal.Views;
import dev.himada.ops.solve.Factorization;
import dev.himada.ops.solve.Solver;

/** Checks and dispatches factorisations and solves. The factorisation is what is timed, since a bucket goes by the matrix alone. */
public final class SolveCalls {
    private final DispatchTable table;
    private final SolveCounts counts;

    public SolveCalls(DispatchTable table, SolveCounts counts) {
        this.table = table;
        this.counts = counts;
    }

    public void solve(Family<Solver> family, MatrixView a, MatrixView b, MatrixView x) {
        checkNotWide(a);
        checkSides(Views.rows(a), Views.cols(a), b, x);
        Arguments.disjoint("x", x, "a", a, family.element());
        var metered = table.select(family, Views.storage(a, a), Views.rows(a), 1, Views.cols(a));
        long start = metered.begin();
        Solver.Method method = metered.kernel.solveSmall(a, b, x);
        if (method != null) {
            metered.end(start, Views.rows(a), 1, Views.cols(a));
            counts.solved(method);
            return;
        }
        Factorization factored = metered.kernel.factor(a, true, counts);
        metered.end(start, Views.rows(a), 1, Views.cols(a));
        solve(factored, b, x);
        factored.release();
    }

    public Factorization factor(Family<Solver> family, MatrixView a) {
        checkNotWide(a);
        var metered = table.select(family, Views.storage(a, a), Views.rows(a), 1, Views.cols(a));
        long start = metered.begin();
        Factorization factored = metered.kernel.factor(a, false, counts);
        metered.end(start, Views.rows(a), 1, Views.cols(a));
        return factored;
    }

    public void solve(Factorization factored, MatrixView b, MatrixView x) {
        checkSides(factored.m, factored.n, b, x);
        factored.solve(b, x);
        counts.solved(factored.method);
    }

    private static void checkNotWide(MatrixView a) {
        if (Views.rows(a) < Views.cols(a)) {
            throw new IllegalArgumentException(
                    "a is wide: its " + Views.rows(a) + " rows cannot determine " + Views.cols(a) + " unknowns");
        }
    }

    private static void checkSides(int m, int n, MatrixView b, MatrixView x) {
        Arguments.agree("a", m, "rows", "b", Views.rows(b), "rows");
        Arguments.agree("a", n, "columns", "x", Views.rows(x), "rows");
        Arguments.agree("b", Views.cols(b), "columns", "x", Views.cols(x), "columns");
        Arguments.writable("x", x);
    }
}
