// Twins: f64
package dev.himada.workloads.timing;

import dev.himada.AdaptiveEngine;
import dev.himada.Formula;
import dev.himada.ops.reference.ReferenceFunctions;
import dev.himada.tools.terminal.Text;
import java.util.Random;
import java.util.function.DoubleSupplier;

/** A formula on random arrays, and the loop that a Java programmer would write for it, on the same arrays. */
final class FormulaTasksF32 {
    private final FormulaCase formula;
    private final String[] names;
    private final float[][] arrays;

    FormulaTasksF32(FormulaCase formula, int n) {
        this.formula = formula;
        this.names = formula.arrays.split(" ", -1);
        this.arrays = new float[names.length][n];
        Random random = new Random(1);
        for (float[] array : arrays) {
            for (int i = 0; i < n; i++) {
                array[i] = (float) random.nextDouble(0.5, 1.5);
            }
        }
    }

    DoubleSupplier on(AdaptiveEngine engine) {
        Formula.Binding binding =
                engine.formula(Text.label(formula), formula.text).bind();
        for (int i = 0; i < names.length; i++) {
            binding.set(names[i], arrays[i]);
        }
        return () -> binding.run().hashCode();
    }

    DoubleSupplier loop() {
        float[][] x = arrays;
        return switch (formula) {
            case BLACK_SCHOLES -> () -> blackScholes(x[0], x[1], x[2], x[3], x[4]);
            case HAVERSINE -> () -> haversine(x[0], x[1], x[2]);
            case ACTIVATION -> () -> activation(x[0], x[1], x[2]);
            case POLYNOMIAL -> () -> polynomial(x[0], x[1], x[2], x[3]);
            case MASKED_SUM -> () -> maskedSum(x[0], x[1]);
            case ADAM -> () -> adam(x[0], x[1], x[2], x[3]);
            case HUBER -> () -> huber(x[0], x[1]);
            case LEAPFROG -> () -> leapfrog(x[0], x[1]);
            case POLAR -> () -> polar(x[0], x[1], x[2], x[3]);
            case STANDARDISE -> () -> standardise(x[0], x[1]);
            case GAMMA -> () -> gamma(x[0], x[1]);
        };
    }

    /** The JDK has no normal distribution function, so this has the usual one of seven digits. */
    private static double blackScholes(float[] spot, float[] strike, float[] years, float[] call, float[] put) {
        for (int i = 0; i < spot.length; i++) {
            double spread = 0.3 * Math.sqrt(years[i]);
            double d = (Math.log(spot[i] / strike[i]) + 0.065 * years[i]) / spread;
            double owed = strike[i] * Math.exp(-0.02 * years[i]);
            call[i] = (float)
                    (spot[i] * ReferenceFunctions.roughNormal(d) - owed * ReferenceFunctions.roughNormal(d - spread));
            put[i] = (float) (call[i] - spot[i] + owed);
        }
        return 0;
    }

    private static double haversine(float[] lat, float[] lon, float[] km) {
        for (int i = 0; i < lat.length; i++) {
            double p = Math.sin(0.5 * (lat[i] - 0.7));
            double q = Math.sin(0.5 * (lon[i] - 0.2));
            km[i] = (float) (12742 * Math.asin(Math.sqrt(p * p + 0.76 * Math.cos(lat[i]) * q * q)));
        }
        return 0;
    }

    private static double activation(float[] a, float[] b, float[] y) {
        for (int i = 0; i < a.length; i++) {
            y[i] = (float) (Math.tanh(a[i] * b[i] + a[i]) * Math.exp(-b[i]));
        }
        return 0;
    }

    private static double polynomial(float[] a, float[] b, float[] c, float[] y) {
        for (int i = 0; i < a.length; i++) {
            y[i] = 2 * a[i] + 3 * b[i] * c[i] - a[i] * c[i];
        }
        return 0;
    }

    private static double maskedSum(float[] a, float[] b) {
        float sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] > 1 ? b[i] : 0;
        }
        return sum;
    }

    private static double adam(float[] g, float[] m, float[] v, float[] w) {
        float squares = 0;
        for (int i = 0; i < g.length; i++) {
            m[i] = 0.9f * m[i] + 0.1f * g[i];
            v[i] = 0.999f * v[i] + 0.001f * g[i] * g[i];
            w[i] -= 0.001f * m[i] / ((float) Math.sqrt(v[i]) + 1e-8f);
            squares += g[i] * g[i];
        }
        return Math.sqrt(squares);
    }

    private static double huber(float[] a, float[] b) {
        float sum = 0;
        for (int i = 0; i < a.length; i++) {
            float d = Math.abs(a[i] - b[i]);
            sum += d <= 0.25f ? 0.5f * d * d : 0.25f * (d - 0.125f);
        }
        return sum / a.length;
    }

    private static double leapfrog(float[] x, float[] v) {
        for (int i = 0; i < x.length; i++) {
            v[i] -= 0.01f * x[i];
            x[i] += 0.01f * v[i];
        }
        return 0;
    }

    private static double polar(float[] x, float[] y, float[] r, float[] angle) {
        for (int i = 0; i < x.length; i++) {
            r[i] = (float) Math.sqrt(x[i] * x[i] + y[i] * y[i]);
            angle[i] = (float) Math.atan2(y[i], x[i]);
        }
        return 0;
    }

    private static double standardise(float[] x, float[] y) {
        float sum = 0;
        for (float value : x) {
            sum += value;
        }
        float mean = sum / x.length;
        float squares = 0;
        for (float value : x) {
            squares += (value - mean) * (value - mean);
        }
        float deviation = (float) Math.sqrt(squares / x.length + 1e-5f);
        for (int i = 0; i < x.length; i++) {
            y[i] = (x[i] - mean) / deviation;
        }
        return 0;
    }

    private static double gamma(float[] x, float[] y) {
        for (int i = 0; i < x.length; i++) {
            y[i] = x[i] < 0.6f ? x[i] / 12.92f : (float) Math.pow((x[i] + 0.055) / 1.055, 2.4);
        }
        return 0;
    }
}
