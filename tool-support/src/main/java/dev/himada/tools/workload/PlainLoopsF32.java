// Twins: f64
package dev.himada.tools.workload;

import dev.himada.internal.Specializer;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.routine.RoutineOp;
import java.lang.invoke.MethodHandles;
import java.util.Optional;
import java.util.function.DoubleSupplier;

/** Each f32 family as a straightforward loop: the baseline of every speed-up. */
final class PlainLoopsF32 {
    /** An elementwise loop, which returns the last element that it writes. */
    interface MapLoop {
        float run(float[] a, float[] b, float[] out);
    }

    private PlainLoopsF32() {}

    static DoubleSupplier of(Workload work) {
        Optional<RoutineOp> routine = RoutineOp.named(work.operation());
        if (routine.isPresent()) {
            return PlainRoutinesF32.of(routine.get(), work);
        } else if (work.operation().equals("attention")) {
            return PlainRoutinesF32.attention(work);
        } else if (work.shape().size() == 3) {
            return work.operation().startsWith("score") ? PlainScoresF32.of(work) : PlainProductsF32.of(work);
        }
        float[] a = RandomF32.first(work);
        float[] b = RandomF32.array(work.n(), 2);
        if (work.operation().equals("gemv")) {
            float[] y = new float[work.m()];
            return () -> PlainProductsF32.gemv(a, b, y);
        }
        if (work.operation().matches("arg(max|min)-rows")) {
            boolean greatest = work.operation().equals("argmax-rows");
            int[] positions = new int[work.m()];
            return () -> PlainRowsF32.search(greatest, a, b.length, positions);
        }
        return PlainFoldsF32.of(work, a, b)
                .or(() -> MapOperation.named(work.operation()).map(operation -> map(operation, a, b)))
                .or(() -> PlainRowsF32.of(work, a))
                .orElseThrow(() -> new IllegalArgumentException(work.family() + " has no plain loop"));
    }

    private static DoubleSupplier map(MapOperation operation, float[] a, float[] b) {
        MapLoop loop = Specializer.specialize(MethodHandles.lookup(), PlainMapsF32.class, operation);
        float[] out = operation.signature() == MapOperation.Signature.ACCUMULATE ? b : new float[a.length];
        return () -> loop.run(a, b, out);
    }
}
