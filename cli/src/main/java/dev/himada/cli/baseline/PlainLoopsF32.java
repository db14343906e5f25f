package dev.himada.cli.baseline;

import java.util.function.DoubleSupplier;

/** Each f32 family as a straightforward loop: the baseline of every speed-up. */
final class PlainLoopsF32 {
    private PlainLoopsF32() {}

    static DoubleSupplier of(Workload work) {
        if (work.shape().size() == 3) {
            return work.operation().startsWith("score") ? PlainScoresF32.of(work) : PlainProductsF32.of(work);
        }
        float[] a = RandomF32.first(work);
        float[] b = RandomF32.array(work.n(), 2);
        if (work.operation().equals("gemv")) {
            float[] y = new float[work.m()];
            return () -> PlainProductsF32.gemv(a, b, y);
        }
        if (work.operation().equals("argmax-rows")) {
            int[] positions = new int[work.m()];
            return () -> PlainRowsF32.argmax(a, b.length, positions);
        }
        return PlainFoldsF32.of(work, a, b)
                .or(() -> PlainMapsF32.of(work, a, b))
                .or(() -> PlainRowsF32.of(work, a))
                .orElseThrow(() -> new IllegalArgumentException(work.family() + " has no plain loop"));
    }
}
