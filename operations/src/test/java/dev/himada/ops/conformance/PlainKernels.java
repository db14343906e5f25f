package dev.himada.ops.conformance;

import dev.himada.internal.Family;
import dev.himada.internal.memory.Element;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.math.ActivationsF64;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.search.Search;
import java.util.stream.LongStream;

/** Right kernels as plain loops, and the same loops with one flaw. */
record PlainKernels(Element element, Flaw flaw) {
    enum Flaw {
        NONE,
        /** Whatever does not fill a vector of 8 is left out. */
        DROPPED_TAIL,
        /** The element after the first piece, or the step after the first block of depth, is left out. */
        DROPPED_STEP,
        TEN_BIT_INPUTS,
        FLUSHED_SUBNORMALS,
        NAN_READ_AS_ZERO
    }

    @SuppressWarnings("unchecked")
    <K> K of(Family<K> family) {
        return (K)
                switch (family.name().substring(0, family.name().indexOf('.'))) {
                    case "dot" -> sum(true);
                    case "sum" -> sum(false);
                    case "min" -> extreme(-1);
                    case "max" -> extreme(1);
                    case "argmax" -> argmax();
                    case "clamp" -> clamp();
                    case "softmax" -> softmax();
                    case "matmul" -> matmul();
                    default -> throw new IllegalArgumentException("no plain kernel for " + family);
                };
    }

    private double read(Object base, long index) {
        double x = element.get(base, index);
        return switch (flaw) {
            case TEN_BIT_INPUTS ->
                Double.isFinite(x) ? Double.longBitsToDouble(Double.doubleToLongBits(x) + (1L << 41) & -1L << 42) : x;
            case FLUSHED_SUBNORMALS ->
                Math.abs(x) < (element == Element.F32 ? Float.MIN_NORMAL : Double.MIN_NORMAL) ? x * 0 : x;
            case NAN_READ_AS_ZERO -> Double.isNaN(x) ? 0 : x;
            default -> x;
        };
    }

    private boolean skips(long i, long n, int block) {
        return flaw == Flaw.DROPPED_TAIL
                ? n > 8 && i >= (n & -8)
                : flaw == Flaw.DROPPED_STEP && i >= block && i == n - 1;
    }

    private Reduction<Object> sum(boolean products) {
        return (a, aOffset, b, bOffset, n) -> {
            double total = 0;
            for (long start = 0; start < n; start += 200) {
                double block = 0;
                for (long i = start; i < Math.min(n, start + 200); i++) {
                    if (!skips(i, n, IsaKernels.PIECE)) {
                        block = element.round(
                                block + element.round(read(a, aOffset + i) * (products ? read(b, bOffset + i) : 1)));
                    }
                }
                total += block;
            }
            return element.round(total);
        };
    }

    private Reduction<Object> extreme(int sign) {
        return (a, aOffset, b, bOffset, n) -> {
            double best = Double.NEGATIVE_INFINITY;
            for (long i = 0; i < n; i++) {
                best = skips(i, n, IsaKernels.PIECE) ? best : Math.max(best, sign * read(a, aOffset + i));
            }
            return sign * best;
        };
    }

    private Search<Object> argmax() {
        return (a, offset, n, key) -> {
            long best = 0;
            for (long i = 1; i < n && !Double.isNaN(read(a, offset + best)); i++) {
                if (!skips(i, n, IsaKernels.PIECE) && !(read(a, offset + i) <= read(a, offset + best))) {
                    best = i;
                }
            }
            return best;
        };
    }

    private Elementwise<Object> clamp() {
        return (a, aOffset, b, bOffset, out, outOffset, n, lo, hi) -> {
            for (long i = 0; i < n; i++) {
                if (!skips(i, n, IsaKernels.PIECE)) {
                    element.set(out, outOffset + i, Math.min(hi, Math.max(read(a, aOffset + i), lo)));
                }
            }
        };
    }

    private Rowwise<Object> softmax() {
        return (in,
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
            for (int row = 0; row < rows; row++) {
                long from = inOffset + row * inStride;
                double max = extreme(1).reduce(in, from, in, from, cols);
                // A stream's sum is compensated. One running total would miss the f64 bound on long rows.
                double total = LongStream.range(0, cols)
                        .filter(i -> !skips(i, cols, IsaKernels.PIECE))
                        .mapToDouble(i -> Math.exp(read(in, from + i) - max))
                        .sum();
                for (long i = 0; i < cols; i++) {
                    element.set(out, outOffset + row * outStride + i, Math.exp(read(in, from + i) - max) / total);
                }
            }
        };
    }

    private Matmul<Object> matmul() {
        return gemm -> {
            for (int i = 0; i < gemm.m; i++) {
                for (int j = 0; j < gemm.n; j++) {
                    double sum = 0;
                    for (int p = 0; p < gemm.k; p++) {
                        double term = read(gemm.a, gemm.aOffset + i * gemm.aRow + p * gemm.aCol)
                                * read(gemm.b, gemm.bOffset + p * gemm.bRow + j * gemm.bCol);
                        sum = skips(p, gemm.k, 256) ? sum : element.round(sum + element.round(term));
                    }
                    long at = gemm.cOffset + i * gemm.cRow + j;
                    double value = gemm.alpha * sum
                            + (gemm.beta == 0 ? 0 : gemm.beta * read(gemm.c, at))
                            + (gemm.bias == null ? 0 : read(gemm.bias, gemm.biasOffset + j));
                    element.set(gemm.c, at, ActivationsF64.apply(gemm.activation, value));
                }
            }
        };
    }
}
