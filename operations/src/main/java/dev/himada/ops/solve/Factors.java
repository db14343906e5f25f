package dev.himada.ops.solve;

import dev.himada.ops.analytics.Block;

/** A matrix in a form that solves quickly. It is not changed by solving. */
interface Factors {
    /** Replaces the right-hand sides by the solutions, which take the first rows. */
    void solve(Block x);

    /** Does the same for a square matrix that has the singular values of this one. */
    default void solveSquare(Block x) {
        solve(x);
    }
}
