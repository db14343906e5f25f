package dev.himada.bench.cold.job;

import dev.himada.bench.cold.job.CallSpec.Family;
import java.util.ArrayList;
import java.util.List;

/** The lists of calls that the mixed job and the light program make. */
public final class CallLists {
    private static final List<Family> VECTOR_FAMILIES =
            List.of(Family.DOT, Family.SUM, Family.ARGMAX, Family.ADD, Family.EXP);
    private static final List<Family> MATRIX_FAMILIES = List.of(Family.SOFTMAX, Family.LAYER_NORM, Family.GEMV);

    private CallLists() {}

    /** Returns calls of ten families at three sizes each, chosen so that no single call takes most of the time. */
    static List<CallSpec> mixed() {
        List<CallSpec> calls = new ArrayList<>();
        for (int scale : new int[] {1, 4, 16}) {
            for (Family family : VECTOR_FAMILIES) {
                calls.add(new CallSpec(family, 1, 768 * scale * scale, 1));
            }
            for (Family family : MATRIX_FAMILIES) {
                calls.add(new CallSpec(family, 16 * scale, 48 * scale, 1));
            }
            calls.add(new CallSpec(Family.MATMUL, 12 * scale, 12 * scale, 12 * scale));
            calls.add(new CallSpec(Family.TOP_K, 1, 128, 200 * scale));
        }
        return calls;
    }

    /** Returns ten families at many sizes and shapes, each of which takes a few milliseconds at most. */
    public static List<CallSpec> light() {
        List<CallSpec> calls = new ArrayList<>();
        for (int length = 6; length < 1 << 20; length *= 2) {
            for (Family family : VECTOR_FAMILIES) {
                calls.add(new CallSpec(family, 1, length, 1));
            }
        }
        for (int rows = 4; rows <= 1024; rows *= 2) {
            for (Family family : MATRIX_FAMILIES) {
                calls.add(new CallSpec(family, rows, 12, 1));
                calls.add(new CallSpec(family, rows, 384, 1));
            }
            calls.add(new CallSpec(Family.TOP_K, 1, 96, 8 * rows));
            calls.add(new CallSpec(Family.TOP_K, 8, 96, 2 * rows));
        }
        for (int side = 12; side <= 192; side *= 2) {
            calls.add(new CallSpec(Family.MATMUL, side, side, side));
            calls.add(new CallSpec(Family.MATMUL, 1, 4 * side, 4 * side));
            calls.add(new CallSpec(Family.MATMUL, 16 * side, side / 4, side / 4));
            calls.add(new CallSpec(Family.MATMUL, side / 4, 16 * side, side / 4));
        }
        return calls;
    }
}
