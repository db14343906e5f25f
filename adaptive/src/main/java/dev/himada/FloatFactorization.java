// Twins: f64
package dev.himada;

import dev.himada.api.FloatMatrix;
import dev.himada.call.SolveCalls;
import dev.himada.ops.solve.Factorization;

/**
 * A factored matrix, from {@link FloatProductKernels#factor}. It has its own copy of the numbers, on the heap, and needs no closing.
 * Immutable, so any number of threads may solve with it at once.
 */
public final class FloatFactorization {
    private final SolveCalls calls;
    private final Factorization factored;

    FloatFactorization(SolveCalls calls, Factorization factored) {
        this.calls = calls;
        this.factored = factored;
    }

    /** Does what {@link FloatProductKernels#solve} does for the matrix that was factored. */
    public void solve(FloatMatrix b, FloatMatrix x) {
        calls.solve(factored, b, x);
    }
}
