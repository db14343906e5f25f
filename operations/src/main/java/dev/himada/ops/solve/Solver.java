package dev.himada.ops.solve;

import dev.himada.api.MatrixView;
import dev.himada.internal.Views;
import dev.himada.ops.analytics.Block;
import dev.himada.ops.analytics.BlockKernel;
import dev.himada.ops.analytics.Routine;
import dev.himada.ops.analytics.RoutineContext;
import dev.himada.ops.solve.Unblocked.Triangle;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The kernel of the solve family. It picks a method from the matrix, and falls back on another where that one fails. */
public final class Solver {
    /** How a system is solved. The native kernel knows the ordinals. */
    public enum Method {
        SUBSTITUTION,
        CHOLESKY,
        LU,
        QR
    }

    /** Why a factorisation was given up for another. */
    public enum Fallback {
        /** From Cholesky to LU. */
        NOT_POSITIVE_DEFINITE,
        /** From LU to QR. */
        ELEMENT_GROWTH,
        /** To the same method on scaled rows. */
        ROW_SCALES
    }

    /** Rows are scaled only if that changes one by more than this power of two. */
    private static final int ALIKE_ROWS = 3;

    /** The most rows and right-hand sides that {@code small_system.c} takes. */
    static final int SMALL_ROWS = 64;

    private static final int SMALL_SIDES = 4;

    /** With more rows than this, that kernel works behind the solution, in a room of so many rows and columns. */
    private static final int STACK_ROWS = 24;

    private static final int ROOM_ROWS = 70;
    private static final int ROOM_COLS = 80;

    private static final Method[] METHODS = Method.values();

    final Blas blas;
    final Staging staging;
    final Equilibration equilibration;
    private final RoutineContext context;
    private final Structure structure;
    private final @Nullable BlockKernel small;
    private final int panel;

    Solver(RoutineContext context, int panel) {
        this.context = context;
        this.blas = new Blas(context);
        this.staging = new Staging(blas);
        this.equilibration = new Equilibration(blas);
        this.structure = new Structure(blas, context);
        this.small = context.factory.set().traits().exact()
                ? null
                : context.factory.loadOptional(BlockKernel.Op.SMALL_SYSTEM, context.storage);
        this.panel = panel;
    }

    /** Solves a small and ordinary system in one step, and returns the method. For any other it does nothing, and returns null. */
    public @Nullable Method solveSmall(MatrixView a, MatrixView b, MatrixView x) {
        int count = Views.cols(b);
        if (small == null || Views.rows(a) > SMALL_ROWS || Views.cols(a) == 0 || count == 0 || count > SMALL_SIDES) {
            return null;
        }
        Block room = Views.rows(a) > STACK_ROWS ? staging.room(ROOM_ROWS, ROOM_COLS, true) : null;
        boolean inPlace = room == null && Staging.isPlain(x);
        Block solution = room != null
                ? new Block(room.memory(), room.offset(), count, Views.rows(x), count)
                : inPlace ? Block.of(x) : context.scratch(Views.rows(x), count);
        int method = (int) small.run(staging.read(a), staging.readDense(b), solution, count);
        if (method >= 0 && !inPlace) {
            staging.write(solution, x);
        }
        if (room != null) {
            staging.release(room);
        }
        return method < 0 ? null : METHODS[method];
    }

    /**
     * Factors a matrix that is not wide.
     *
     * @param borrowed whether the result will be {@linkplain Factorization#release released}
     * @param fallbacks hears of each fallback
     * @throws IllegalArgumentException if an element is not finite
     * @throws ArithmeticException if the matrix is singular to working precision
     */
    public Factorization factor(MatrixView view, boolean borrowed, Consumer<Fallback> fallbacks) {
        int m = Views.rows(view);
        int n = Views.cols(view);
        Staging.checkLength((long) m * n);
        Block a = staging.read(view);
        Triangle triangle = m == n ? structure.triangle(a) : null;
        boolean symmetric = m == n && triangle == null && structure.mayBePositiveDefinite(a);
        Factorization factored = symmetric ? cholesky(a, borrowed) : null;
        if (factored == null) {
            int[] cols = equilibration.columns("a", a);
            if (symmetric) {
                fallbacks.accept(Fallback.NOT_POSITIVE_DEFINITE);
            }
            factored = general(a, triangle, Equilibration.NONE, cols, borrowed, fallbacks);
        }
        double condition = factored.condition();
        // Scaling the rows of a tall matrix would change which solution is best.
        if (!(condition < singularFrom(m, n)) && m == n) {
            int[] rows = equilibration.rows(a);
            if (Arrays.stream(rows).anyMatch(exponent -> exponent > ALIKE_ROWS)) {
                fallbacks.accept(Fallback.ROW_SCALES);
                Block scaled = context.scratch(n, n);
                equilibration.copy(a, rows, Equilibration.NONE, false, scaled);
                factored = general(a, triangle, rows, equilibration.columns("a", scaled), borrowed, fallbacks);
                condition = factored.condition();
            }
        }
        if (!(condition < singularFrom(m, n))) {
            throw new ArithmeticException(String.format(
                    Locale.ROOT,
                    "a is singular to working precision: its estimated condition is %.1e, and %s allows %.1e at this size",
                    Double.isNaN(condition) ? Double.POSITIVE_INFINITY : condition,
                    context.element.label(),
                    singularFrom(m, n)));
        }
        return factored;
    }

    /** Returns the condition that rounding could give to a matrix that is exactly singular. */
    double singularFrom(int m, int n) {
        return 1 / (context.element.precision().epsilon() * (8 + 2 * Math.sqrt(n + m / 256.0)));
    }

    private @Nullable Factorization cholesky(Block a, boolean borrowed) {
        int n = a.rows();
        int[] exponents = new int[n];
        for (int i = 0; i < n; i++) {
            exponents[i] = Equilibration.ofSquare(context.get(a, i, i));
        }
        Block room = staging.room(n + Lu.spareRows(n), n, borrowed);
        equilibration.copy(a, exponents, exponents, true, room);
        Cholesky cholesky = new Cholesky(blas, room.part(0, 0, n, n), Math.min(width(n), Cholesky.WIDEST));
        cholesky.factor();
        if (cholesky.failed) {
            staging.release(room);
            return null;
        }
        return new Factorization(this, Method.CHOLESKY, cholesky, room, n, exponents, exponents);
    }

    private Factorization general(
            Block a,
            @Nullable Triangle triangle,
            int[] rows,
            int[] cols,
            boolean borrowed,
            Consumer<Fallback> fallbacks) {
        int m = a.rows();
        int n = cols.length;
        if (m == n) {
            Block room = staging.room(n + Lu.spareRows(n), n, borrowed);
            equilibration.copy(a, rows, cols, triangle == Triangle.UPPER, room);
            if (triangle != null) {
                return new Factorization(
                        this, Method.SUBSTITUTION, x -> blas.substitute(triangle, room, x), room, n, rows, cols);
            }
            Lu lu = new Lu(blas, room, width(n));
            lu.factor();
            if (!lu.grewTooMuch()) {
                return new Factorization(this, Method.LU, lu, room, n, rows, cols);
            }
            fallbacks.accept(Fallback.ELEMENT_GROWTH);
        }
        Block room = staging.room(n, (long) m + n, borrowed);
        Block transpose = room.part(0, 0, n, m);
        blas.transposer.run(a, a, Routine.NO_INDICES, transpose);
        equilibration.copy(transpose, cols, rows, false, transpose);
        Qr qr = new Qr(blas, transpose, room.part(0, m, n, n), Math.max(32, width(n) / 2));
        qr.factor();
        return new Factorization(this, Method.QR, qr, room, m, rows, cols);
    }

    /** Returns the width of a panel. A small matrix gets narrower ones, which leave more of its work to the updates. */
    private int width(int n) {
        return Math.min(panel, Math.max(64, n / 8 & -32));
    }
}
