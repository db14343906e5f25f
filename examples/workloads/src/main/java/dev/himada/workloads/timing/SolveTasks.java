package dev.himada.workloads.timing;

import dev.himada.AdaptiveEngine;
import dev.himada.api.DoubleMatrix;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.factory.LinearSolverFactory_DDRM;
import org.ejml.dense.row.factory.LinearSolverFactory_MT_DDRM;
import org.ejml.interfaces.linsol.LinearSolverDense;
import org.ojalgo.OjAlgoUtils;
import org.ojalgo.RecoverableCondition;
import org.ojalgo.matrix.store.R064Store;
import org.ojalgo.matrix.task.SolverTask;

/**
 * A system with one right-hand side, which each library solves without changing it. The peers are told the method, and keep their solver
 * from call to call.
 *
 * @param method {@code cholesky}, {@code lu}, or {@code qr} for twice as many rows as columns
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record SolveTasks(String method, int m, int n, double[] a, double[] b) {
    static SolveTasks of(String method, int n) {
        int m = method.equals("qr") ? 2 * n : n;
        SplittableRandom random = new SplittableRandom(n);
        double[] a = random.doubles((long) m * n, -1, 1).toArray();
        for (int i = 0; method.equals("cholesky") && i < n; i++) {
            a[i * n + i] = n;
            for (int j = 0; j < i; j++) {
                a[i * n + j] = a[j * n + i];
            }
        }
        return new SolveTasks(method, m, n, a, random.doubles(m, -1, 1).toArray());
    }

    DoubleSupplier on(AdaptiveEngine engine) {
        DoubleMatrix matrix = DoubleMatrix.of(a, m, n);
        DoubleMatrix right = DoubleMatrix.of(b, m, 1);
        DoubleMatrix x = DoubleMatrix.of(new double[n], n, 1);
        return () -> {
            engine.solve(matrix, right, x);
            return x.get(0, 0);
        };
    }

    /** EJML has no LU on several threads. */
    DoubleSupplier ejml(int threads) {
        boolean shares = threads > 1 && n >= 100;
        LinearSolverDense<DMatrixRMaj> solver = switch (method) {
            case "cholesky" -> shares ? LinearSolverFactory_MT_DDRM.chol(n) : LinearSolverFactory_DDRM.chol(n);
            case "lu" -> LinearSolverFactory_DDRM.lu(n);
            default ->
                shares ? LinearSolverFactory_MT_DDRM.leastSquares(m, n) : LinearSolverFactory_DDRM.leastSquares(m, n);
        };
        DMatrixRMaj matrix = DMatrixRMaj.wrap(m, n, a);
        DMatrixRMaj right = DMatrixRMaj.wrap(m, 1, b);
        DMatrixRMaj copy = matrix.copy();
        DMatrixRMaj x = new DMatrixRMaj(n, 1);
        return () -> {
            if (solver.modifiesA()) {
                copy.setTo(matrix);
            }
            if (!solver.setA(copy)) {
                throw new IllegalStateException("EJML could not factor the matrix");
            }
            solver.solve(solver.modifiesB() ? right.copy() : right, x);
            return x.get(0);
        };
    }

    DoubleSupplier ojAlgo(int threads) {
        OjAlgoUtils.limitThreadsTo(threads);
        R064Store matrix = R064Store.FACTORY.make(m, n);
        for (int i = 0; i < a.length; i++) {
            matrix.set(i / n, i % n, a[i]);
        }
        R064Store right = R064Store.FACTORY.column(b);
        boolean definite = method.equals("cholesky");
        SolverTask<Double> task = SolverTask.R064.make(matrix, right, definite, definite);
        var room = task.preallocate(matrix, right);
        return () -> {
            try {
                return task.solve(matrix, right, room).doubleValue(0);
            } catch (RecoverableCondition e) {
                throw new IllegalStateException(e);
            }
        };
    }
}
