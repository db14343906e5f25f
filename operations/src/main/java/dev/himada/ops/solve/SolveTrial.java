package dev.himada.ops.solve;

import dev.himada.api.MatrixView;
import dev.himada.api.Storage;
import dev.himada.internal.Views;
import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Hashes;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.check.Trial;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import java.util.SplittableRandom;

/** A well-conditioned system whose solution is known. Scratch operands would not do, since most of their patterns are singular. */
final class SolveTrial implements Trial<Solver> {
    /** A square is general, positive definite, lower or upper. Each way has another number of right-hand sides. */
    static final int WAYS = 4;

    private static final int[] RIGHT_SIDES = {1, 3, 37, 8};

    final Memory solution;
    private final Element element;
    private final MatrixView a;
    private final MatrixView b;
    private final MatrixView x;
    private final double[] expected;

    SolveTrial(Element element, int m, int n, int way) {
        int count = RIGHT_SIDES[way];
        SplittableRandom random = new SplittableRandom(31L * m + n);
        this.element = element;
        this.a = matrix(m, n);
        this.b = matrix(m, count);
        this.x = matrix(n, count);
        this.solution = Views.memory(x);
        this.expected = random.doubles((long) n * count, 1, 2).toArray();
        Object values = Views.base(a, Storage.HEAP);
        int kind = m == n ? way : 0;
        for (int i = 0; i < m; i++) {
            for (int j = 0; j < n; j++) {
                // The noise has a norm of at most 1.2, and the large elements of a general matrix lie where only
                // pivoting finds them.
                double value = random.nextDouble(-1, 1) / Math.sqrt(m) + (j == (kind == 0 ? n - 1 - i : i) ? 3 : 0);
                boolean zero = (kind == 2 && j > i) || (kind == 3 && j < i);
                element.set(
                        values,
                        (long) i * n + j,
                        kind == 1 && j < i ? element.get(values, (long) j * n + i) : zero ? 0 : value);
            }
            for (int col = 0; col < count; col++) {
                double sum = 0;
                for (int j = 0; j < n; j++) {
                    sum += element.get(values, (long) i * n + j) * expected[j * count + col];
                }
                element.set(Views.base(b, Storage.HEAP), (long) i * count + col, sum);
            }
        }
    }

    private MatrixView matrix(int rows, int cols) {
        int length = Math.multiplyExact(rows, cols);
        return Views.matrix(Views.vector(Memory.onHeap(element, length), length), rows, cols);
    }

    @Override
    public void run(Solver kernel) {
        if (kernel.solveSmall(a, b, x) == null) {
            factorAndSolve(kernel);
        }
    }

    void factorAndSolve(Solver kernel) {
        Factorization factored = kernel.factor(a, true, fallback -> {
            throw new ArithmeticException("a needless fallback: " + fallback);
        });
        factored.solve(b, x);
        factored.release();
    }

    @Override
    public long check(Solver kernel) throws MismatchException {
        if (Views.rows(a) <= Solver.SMALL_ROWS) {
            check(() -> factorAndSolve(kernel));
        }
        return check(() -> run(kernel));
    }

    private long check(Runnable solve) throws MismatchException {
        solution.segment.fill((byte) 0);
        try {
            solve.run();
        } catch (RuntimeException e) {
            throw new MismatchException("the kernel threw " + e, e);
        }
        double error = (30 + 4 * Math.sqrt(Views.rows(a))) * element.precision().epsilon();
        long hash = 0;
        for (int i = 0; i < expected.length; i++) {
            double actual = element.get(solution, i);
            if (!Expected.near(expected[i], error).accepts(actual)) {
                throw new MismatchException(
                        "x[" + i + "]: expected " + expected[i] + " within " + error + " but got " + actual);
            }
            hash = Hashes.addValue(hash, actual);
        }
        return hash;
    }
}
