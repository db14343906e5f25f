package dev.himada.ops.solve;

import dev.himada.api.MatrixView;
import dev.himada.internal.Views;
import dev.himada.ops.analytics.Block;
import dev.himada.ops.analytics.RoutineContext;
import java.util.SplittableRandom;

/** The factors of a scaled matrix, with its scales. Any number of threads may solve with it at once. */
public final class Factorization {
    private static final int PROBES = 8;

    /** One probe gives less than a millionth of the condition about once in a million. */
    private static final double MARGIN = 1e6;

    /** The fewest right-hand sides that a thread takes. */
    private static final int SHARED_COLUMNS = 32;

    public final Solver.Method method;
    public final int m;
    public final int n;

    private final Solver solver;
    private final RoutineContext context;
    private final Factors factors;
    private final Block room;
    private final int[] rowExponents;
    private final int[] colExponents;

    Factorization(
            Solver solver,
            Solver.Method method,
            Factors factors,
            Block room,
            int m,
            int[] rowExponents,
            int[] colExponents) {
        this.solver = solver;
        this.context = solver.blas.context;
        this.method = method;
        this.factors = factors;
        this.room = room;
        this.m = m;
        this.n = colExponents.length;
        this.rowExponents = rowExponents;
        this.colExponents = colExponents;
    }

    /**
     * Estimates the condition of the scaled matrix, whose columns have norms near 1, as the Frobenius norm of its inverse. That is the root
     * mean square of the solutions for random right-hand sides, as Kenney and Laub use it. One of them clears most matrices.
     */
    double condition() {
        double limit = solver.singularFrom(m, n);
        double first = limit > MARGIN * Math.sqrt(n) ? probe(1) : limit;
        return first * MARGIN < limit ? first : probe(PROBES);
    }

    private double probe(int count) {
        Block x = context.scratch(n, count);
        SplittableRandom random = new SplittableRandom(n);
        for (int i = 0; i < n * count; i++) {
            context.set(x, 0, i, random.nextDouble() - 0.5);
        }
        factors.solveSquare(x);
        // Each element has a variance of 1/12.
        return Math.sqrt(solver.blas.squares(x, (long) n * count) * 12 / count);
    }

    /**
     * Writes x only once it is known to be finite.
     *
     * @throws IllegalArgumentException if an element of b is not finite
     * @throws ArithmeticException if the solution overflows
     */
    public void solve(MatrixView b, MatrixView x) {
        int count = Views.cols(b);
        Staging.checkLength((long) m * count);
        Block given = solver.staging.read(b);
        int[] exponents = solver.equilibration.columns("b", given);
        Block work = context.scratch(m, count);
        solver.equilibration.copy(given, rowExponents, exponents, false, work);
        if (n == 0 || count == 0) {
            return;
        } else if (count > SHARED_COLUMNS) {
            context.workers.share(
                    count,
                    m * (n / 8.0),
                    SHARED_COLUMNS,
                    (first, end) -> factors.solve(work.part(0, first, m, end - first)));
        } else {
            factors.solve(work);
        }
        for (int j = 0; j < count; j++) {
            exponents[j] = -exponents[j];
        }
        Block solution = work.part(0, 0, n, count);
        solver.equilibration.copy(solution, colExponents, exponents, false, solution);
        if (!solver.blas.isFinite(solution)) {
            throw new ArithmeticException("the solution overflows " + context.element.label());
        }
        solver.staging.write(solution, x);
    }

    /** Gives up the memory of a factorisation that will not be used again. */
    public void release() {
        solver.staging.release(room);
    }
}
