// Twins: f64
package dev.himada.custom;

import dev.himada.FloatVariant;
import dev.himada.internal.memory.Element;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.search.Search;
import java.util.List;

/** Fits users' kernels to the internal contracts, which are then free to change. */
public final class AdaptersF32 {
    private AdaptersF32() {}

    public static CustomVariant<Reduction<Object>> fold(String family, String name, FloatVariant.Fold kernel) {
        return CustomVariant.of(
                List.of(
                        FamiliesF32.DOT,
                        FamiliesF32.SUM,
                        FamiliesF32.MIN,
                        FamiliesF32.MAX,
                        FamiliesF32.NORM,
                        FamiliesF32.COSINE,
                        FamiliesF32.SQUARED_DISTANCE),
                family,
                name,
                (a, aOffset, b, bOffset, n) ->
                        kernel.fold((float[]) a, (int) aOffset, (float[]) b, (int) bOffset, (int) n));
    }

    public static CustomVariant<Search<Object>> find(String family, String name, FloatVariant.Find kernel) {
        return CustomVariant.of(
                List.of(FamiliesF32.ARGMAX, FamiliesF32.ARGMIN),
                family,
                name,
                (a, offset, n, key) -> kernel.find((float[]) a, (int) offset, (int) n));
    }

    public static CustomVariant<Elementwise<Object>> transform(
            String family, String name, FloatVariant.Transform kernel) {
        return CustomVariant.of(
                MapOperation.families(Element.F32),
                family,
                name,
                (a, aOffset, b, bOffset, out, outOffset, n, p, q) -> kernel.transform(
                        (float[]) a,
                        (int) aOffset,
                        (float[]) b,
                        (int) bOffset,
                        (float[]) out,
                        (int) outOffset,
                        (int) n,
                        (float) p,
                        (float) q));
    }

    public static CustomVariant<Rowwise<Object>> row(String family, String name, FloatVariant.Row kernel) {
        return CustomVariant.of(
                List.of(FamiliesF32.SOFTMAX, FamiliesF32.NORMALIZE),
                family,
                name,
                (in,
                        inOffset,
                        inStride,
                        out,
                        outOffset,
                        outStride,
                        rows,
                        cols,
                        gain,
                        gainOffset,
                        shift,
                        shiftOffset,
                        epsilon) -> {
                    for (int row = 0; row < rows && cols > 0; row++) {
                        kernel.apply(
                                (float[]) in,
                                (int) (inOffset + row * inStride),
                                (float[]) out,
                                (int) (outOffset + row * outStride),
                                (int) cols);
                    }
                });
    }

    public static CustomVariant<Matmul<Object>> gemm(String family, String name, FloatVariant.Gemm kernel) {
        return CustomVariant.of(
                List.of(
                        FamiliesF32.MATMUL,
                        FamiliesF32.MATMUL_BIAS_RELU,
                        FamiliesF32.MATMUL_BIAS_GELU,
                        FamiliesF32.MATMUL_BIAS_SILU),
                family,
                name,
                g -> {
                    if (!g.isEmpty() && g.k > 0) {
                        kernel.gemm(
                                g.aCol != 1,
                                g.bCol != 1,
                                g.m,
                                g.n,
                                g.k,
                                (float) g.alpha,
                                (float[]) g.a,
                                (int) g.aOffset,
                                (int) (g.aCol != 1 ? g.aCol : Math.max(g.aRow, g.k)),
                                (float[]) g.b,
                                (int) g.bOffset,
                                (int) (g.bCol != 1 ? g.bCol : Math.max(g.bRow, g.n)),
                                (float) g.beta,
                                (float[]) g.c,
                                (int) g.cOffset,
                                (int) Math.max(g.cRow, g.n));
                    }
                    if (g.k == 0 || g.hasEpilogue()) {
                        g.applyEpilogue(Element.F32, g.k == 0 ? g.beta : 1);
                    }
                });
    }
}
