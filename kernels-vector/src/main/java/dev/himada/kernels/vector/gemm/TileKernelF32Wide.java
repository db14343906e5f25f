// Twins: f64, 128-bit
package dev.himada.kernels.vector.gemm;

import static dev.himada.kernels.vector.loops.VectorClassF32Wide.EXACT;

import dev.himada.kernels.vector.loops.Fma;
import dev.himada.ops.gemm.Blocking;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The innermost loop of a matrix product. It sees only packed arrays, so every storage kind shares it. Six rows of two
 * vectors, two vectors of b and one of a take 15 of the 16 registers of AVX2.
 */
final class TileKernelF32Wide {
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    private static final int LANES = SPECIES.length();

    static final int ROWS = 6;
    static final int COLUMNS = 2 * LANES;

    /** Where the rows of a start in the scratch array. The tile lies before them, row by row. */
    static final int A = ROWS * COLUMNS;

    /** The distance between rows of a. The odd part keeps them in different sets of the cache. */
    static final int PITCH = Blocking.DEEP_KC + 16;

    private TileKernelF32Wide() {}

    /** Sets the tile to alpha times the product of the rows of a and one panel. */
    static void multiply(int k, float[] scratch, float[] panels, int panel, int width, float alpha) {
        FloatVector s00 = FloatVector.zero(SPECIES), s10 = s00, s20 = s00, s30 = s00, s40 = s00, s50 = s00;
        FloatVector s01 = s00, s11 = s00, s21 = s00, s31 = s00, s41 = s00, s51 = s00;
        for (int p = 0, at = panel; p < k; p++, at += width) {
            FloatVector b0 = FloatVector.fromArray(SPECIES, panels, at);
            FloatVector b1 = FloatVector.fromArray(SPECIES, panels, at + LANES);
            FloatVector a = EXACT.cast(FloatVector.broadcast(SPECIES, scratch[A + p]));
            s00 = Fma.USABLE ? a.fma(b0, s00) : a.mul(b0).add(s00);
            s01 = Fma.USABLE ? a.fma(b1, s01) : a.mul(b1).add(s01);
            a = EXACT.cast(FloatVector.broadcast(SPECIES, scratch[A + PITCH + p]));
            s10 = Fma.USABLE ? a.fma(b0, s10) : a.mul(b0).add(s10);
            s11 = Fma.USABLE ? a.fma(b1, s11) : a.mul(b1).add(s11);
            a = EXACT.cast(FloatVector.broadcast(SPECIES, scratch[A + 2 * PITCH + p]));
            s20 = Fma.USABLE ? a.fma(b0, s20) : a.mul(b0).add(s20);
            s21 = Fma.USABLE ? a.fma(b1, s21) : a.mul(b1).add(s21);
            a = EXACT.cast(FloatVector.broadcast(SPECIES, scratch[A + 3 * PITCH + p]));
            s30 = Fma.USABLE ? a.fma(b0, s30) : a.mul(b0).add(s30);
            s31 = Fma.USABLE ? a.fma(b1, s31) : a.mul(b1).add(s31);
            a = EXACT.cast(FloatVector.broadcast(SPECIES, scratch[A + 4 * PITCH + p]));
            s40 = Fma.USABLE ? a.fma(b0, s40) : a.mul(b0).add(s40);
            s41 = Fma.USABLE ? a.fma(b1, s41) : a.mul(b1).add(s41);
            a = EXACT.cast(FloatVector.broadcast(SPECIES, scratch[A + 5 * PITCH + p]));
            s50 = Fma.USABLE ? a.fma(b0, s50) : a.mul(b0).add(s50);
            s51 = Fma.USABLE ? a.fma(b1, s51) : a.mul(b1).add(s51);
        }
        EXACT.cast(s00).intoArray(scratch, 0);
        EXACT.cast(s01).intoArray(scratch, LANES);
        EXACT.cast(s10).intoArray(scratch, 2 * LANES);
        EXACT.cast(s11).intoArray(scratch, 3 * LANES);
        EXACT.cast(s20).intoArray(scratch, 4 * LANES);
        EXACT.cast(s21).intoArray(scratch, 5 * LANES);
        EXACT.cast(s30).intoArray(scratch, 6 * LANES);
        EXACT.cast(s31).intoArray(scratch, 7 * LANES);
        EXACT.cast(s40).intoArray(scratch, 8 * LANES);
        EXACT.cast(s41).intoArray(scratch, 9 * LANES);
        EXACT.cast(s50).intoArray(scratch, 10 * LANES);
        EXACT.cast(s51).intoArray(scratch, 11 * LANES);
        for (int i = 0; alpha != 1 && i < ROWS * COLUMNS; i++) {
            scratch[i] *= alpha;
        }
    }
}
