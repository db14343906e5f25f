package dev.himada.bench.cold.job;

import java.util.Locale;

/**
 * A family and a shape. Vectors have k elements, matrices are m by k, a matmul is m by k by n, and top-k has m queries
 * of k elements and a corpus of n rows. A side that the family does not have is 1.
 */
public record CallSpec(CallSpec.Family family, int m, int k, int n) {
    /** The ten families that the programs call. */
    enum Family {
        DOT,
        SUM,
        ARGMAX,
        ADD,
        EXP,
        SOFTMAX,
        LAYER_NORM,
        GEMV,
        MATMUL,
        TOP_K
    }

    /** Reads a call such as {@code matmul:64x512x512} or {@code softmax:4096x16}. */
    public static CallSpec parse(String text) {
        String[] parts = text.split("[:]", 2);
        String[] sides = parts[1].split("x", -1);
        return new CallSpec(
                Family.valueOf(parts[0].toUpperCase(Locale.ROOT).replace('-', '_')),
                Integer.parseInt(sides[0]),
                Integer.parseInt(sides[1]),
                sides.length > 2 ? Integer.parseInt(sides[2]) : 1);
    }
}
