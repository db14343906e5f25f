package dev.himada.kernels.scalar;

/** The innermost loop of a matrix product. It sees only packed arrays, so every storage kind shares it. */
final class MicroKernelF32 {
    /** Where the two interleaved rows of a start in the scratch array. The tile's sums lie before them. */
    static final int A = 8;

    private MicroKernelF32() {}

    static void multiply(int k, float[] scratch, float[] panels, int panel, int width) {
        float s00 = 0, s01 = 0, s02 = 0, s03 = 0;
        float s10 = 0, s11 = 0, s12 = 0, s13 = 0;
        for (int p = 0, at = panel; p < k; p++, at += width) {
            float a0 = scratch[A + 2 * p];
            float a1 = scratch[A + 2 * p + 1];
            s00 += a0 * panels[at];
            s10 += a1 * panels[at];
            s01 += a0 * panels[at + 1];
            s11 += a1 * panels[at + 1];
            s02 += a0 * panels[at + 2];
            s12 += a1 * panels[at + 2];
            s03 += a0 * panels[at + 3];
            s13 += a1 * panels[at + 3];
        }
        scratch[0] = s00;
        scratch[1] = s01;
        scratch[2] = s02;
        scratch[3] = s03;
        scratch[4] = s10;
        scratch[5] = s11;
        scratch[6] = s12;
        scratch[7] = s13;
    }
}
