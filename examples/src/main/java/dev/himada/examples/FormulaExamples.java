package dev.himada.examples;

import dev.himada.AdaptiveEngine;
import dev.himada.Formula;
import dev.himada.api.FloatMatrix;

/** The code in the README and the manual that runs formulas. */
final class FormulaExamples {
    private FormulaExamples() {}

    static double adam(AdaptiveEngine engine, float[] g, float[] m, float[] v, float[] w) {
        Formula adam = engine.formula("""
                m = 0.9 * m + 0.1 * g
                v = 0.999 * v + 0.001 * g * g
                w = w - rate * m / (sqrt(v) + 1e-8)
                size = sqrt(sum(g * g))""");
        var step = adam.bind().set("g", g).set("m", m).set("v", v).set("w", w);
        step.set("rate", 0.001).run();
        double size = step.scalar("size");
        return size;
    }

    static float[] broadcast(AdaptiveEngine engine) {
        float[] y = new float[6];
        engine.formula("y = where(x > 0, x * gain, 0) + offset")
                .bind()
                .set("x", FloatMatrix.of(new float[] {1, -2, 3, 4, 5, -6}, 2, 3))
                .set("gain", new float[] {1, 10, 100}) // one for each column
                .set("offset", FloatMatrix.of(new float[] {0, 0.5f}, 2, 1)) // one for each row
                .set("y", FloatMatrix.of(y, 2, 3))
                .run(); // y is now {1, 0, 300, 4.5, 50.5, 0.5}
        return y;
    }
}
