// Twins: f64
package dev.himada.tools.workload;

import dev.himada.internal.Specializer;
import dev.himada.ops.map.FormulaF32;
import dev.himada.ops.map.FormulaTableF32;
import dev.himada.ops.map.MapOperation;
import java.lang.invoke.MethodHandles;

/**
 * The template of the plain loops of the elementwise f32 families. Each operation gets its own {@linkplain Specializer
 * copy}, as it would have its own loop in a real program, for the JIT to vectorise.
 */
final class PlainMapsF32 implements FamilyTableF32.MapLoop {
    private static final MapOperation OP = Specializer.operation(MethodHandles.lookup(), MapOperation.class);
    private static final boolean BINARY = OP.inputs() == 2;

    /**
     * Where Himada approximates a function, the baseline calls {@link Math}, as a programmer would. Other operations
     * use their own formula, which is plain Java.
     */
    private static final boolean CALLS_MATH = OP.approximate();

    private static final FormulaF32 FORMULA = FormulaTableF32.of(OP);
    private static final float P = Workload.firstScalar(OP);

    @Override
    public void run(float[] a, float[] b, float[] out) {
        for (int i = 0; i < out.length; i++) {
            float y = BINARY ? b[i] : 0;
            out[i] = CALLS_MATH
                    ? (float) OP.plain(a[i], y, P, Workload.CLAMP_BOUND)
                    : FORMULA.apply(a[i], y, P, Workload.CLAMP_BOUND);
        }
    }
}
