// Twins: f64
package dev.himada.own;

import dev.himada.FloatVariant;
import dev.himada.api.Activation;
import dev.himada.internal.memory.Element;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.gemm.Epilogue;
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

    public static OwnVariant<Reduction<Object>> fold(String family, String name, FloatVariant.Fold kernel) {
        return OwnVariant.of(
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

    public static OwnVariant<Search<Object>> find(String family, String name, FloatVariant.Find kernel) {
        return OwnVariant.of(
                List.of(FamiliesF32.ARGMAX, FamiliesF32.ARGMIN),
                family,
                name,
                (a, offset, n, key) -> kernel.find((float[]) a, (int) offset, (int) n));
    }

    public static OwnVariant<Elementwise<Object>> transform(String family, String name, FloatVariant.Transform kernel) {
        return OwnVariant.of(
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

    public static OwnVariant<Rowwise<Object>> row(String family, String name, FloatVariant.Row kernel) {
        return OwnVariant.of(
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

    public static OwnVariant<Matmul<Object>> gemm(String family, String name, FloatVariant.Gemm kernel) {
        return OwnVariant.of(
                List.of(
                        FamiliesF32.MATMUL,
                        FamiliesF32.MATMUL_BIAS_RELU,
                        FamiliesF32.MATMUL_BIAS_GELU,
                        FamiliesF32.MATMUL_BIAS_SILU),
                family,
                name,
                (m,
                        k,
                        n,
                        a,
                        aOffset,
                        aRow,
                        aCol,
                        b,
                        bOffset,
                        bRow,
                        bCol,
                        c,
                        cOffset,
                        cRow,
                        alpha,
                        beta,
                        bias,
                        biasOffset,
                        activation) -> {
                    if (m > 0 && k > 0 && n > 0) {
                        kernel.gemm(
                                aCol != 1,
                                bCol != 1,
                                m,
                                n,
                                k,
                                (float) alpha,
                                (float[]) a,
                                (int) aOffset,
                                (int) (aCol != 1 ? aCol : Math.max(aRow, k)),
                                (float[]) b,
                                (int) bOffset,
                                (int) (bCol != 1 ? bCol : Math.max(bRow, n)),
                                (float) beta,
                                (float[]) c,
                                (int) cOffset,
                                (int) Math.max(cRow, n));
                    }
                    if (k == 0 || bias != null || activation != Activation.NONE) {
                        Epilogue.apply(
                                Element.F32, m, n, c, cOffset, cRow, k == 0 ? beta : 1, bias, biasOffset, activation);
                    }
                });
    }
}
