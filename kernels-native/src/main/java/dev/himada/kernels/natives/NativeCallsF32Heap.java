// Twins: f64, off-heap
package dev.himada.kernels.natives;

import dev.himada.ops.base.KernelOperation;
import dev.himada.ops.gemm.DenseProduct;
import dev.himada.ops.gemm.Tiles;
import dev.himada.ops.gemv.Gemv;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.search.RowSearch;
import dev.himada.ops.search.Search;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Gives each C kernel on floats its operation's contract. An operand that is absent is replaced by another, which the kernel does not
 * read. The off-heap twins serve every storage but the heap, since a call into C reads no segment in Java.
 */
final class NativeCallsF32Heap {
    private NativeCallsF32Heap() {}

    static Object load(KernelOperation<?> operation, Symbols symbols) {
        if (operation == Tiles.Op.MATMUL) {
            return new NativeTilesF32Heap(
                    symbols.kernel("matmul"),
                    symbols.kernel("pack"),
                    symbols.constant("tile_rows"),
                    symbols.constant("tile_columns"));
        }
        long kernel = symbols.kernel(Symbols.name(operation));
        if (operation == Reduction.Op.DOT
                || operation == Reduction.Op.SQUARED_DISTANCE
                || operation == Reduction.Fused.COSINE) {
            return new Pair(kernel);
        } else if (operation instanceof Reduction.Op || operation instanceof Reduction.Fused) {
            return new Fold(kernel);
        } else if (operation instanceof DenseProduct.Op) {
            return new NativeTilesF32Heap.Dense(kernel);
        } else if (operation instanceof Search.Op) {
            return new Find(kernel);
        } else if (operation instanceof RowSearch.Op) {
            return new FindRows(kernel);
        } else if (operation instanceof MapOperation map) {
            return map.inputs() == 2 ? new Zip(kernel) : new Unary(kernel);
        } else if (operation instanceof Rowwise.Op op) {
            return new Rows(kernel, op);
        }
        return operation == Gemv.Op.GEMV ? new Product(kernel) : new NativeTilesF32Heap.Direct(kernel);
    }

    private record Pair(long kernel) implements Reduction<float[]> {
        @Override
        public double reduce(float[] a, long aOffset, float[] b, long bOffset, long n) {
            return Calls.Pair.call(kernel, a, aOffset, b, bOffset, n);
        }
    }

    private record Fold(long kernel) implements Reduction<float[]> {
        @Override
        public double reduce(float[] a, long aOffset, float[] b, long bOffset, long n) {
            return Calls.Fold.call(kernel, a, aOffset, n);
        }
    }

    private record Find(long kernel) implements Search<float[]> {
        @Override
        public long find(float[] a, long offset, long n, int key) {
            return Calls.Find.call(kernel, a, offset, n);
        }
    }

    private record FindRows(long kernel) implements RowSearch.Fused<float[]> {
        @Override
        public void find(float[] in, long offset, long stride, int rows, int cols, int[] out, int first) {
            Calls.FindRows.call(kernel, in, offset, stride, rows, cols, out, MemorySegment.ofArray(out), first);
        }
    }

    private record Unary(long kernel) implements Elementwise<float[]> {
        @Override
        public void map(
                float[] a,
                long aOffset,
                float[] b,
                long bOffset,
                float[] out,
                long outOffset,
                long n,
                double p,
                double q) {
            Calls.Unary.call(kernel, a, aOffset, out, outOffset, n, p, q);
        }
    }

    private record Zip(long kernel) implements Elementwise<float[]> {
        @Override
        public void map(
                float[] a,
                long aOffset,
                float[] b,
                long bOffset,
                float[] out,
                long outOffset,
                long n,
                double p,
                double q) {
            Calls.Zip.call(kernel, a, aOffset, b, bOffset, out, outOffset, n, p);
        }
    }

    private record Rows(long kernel, Rowwise.Op op) implements Rowwise<float[]> {
        @Override
        public void apply(
                float[] in,
                long inOffset,
                long inStride,
                float[] out,
                long outOffset,
                long outStride,
                int rows,
                long cols,
                float @Nullable [] gain,
                long gainOffset,
                float @Nullable [] shift,
                long shiftOffset,
                double epsilon) {
            if (op == Rowwise.Op.SOFTMAX || op == Rowwise.Op.NORMALIZE) {
                Calls.Softmax.call(kernel, in, inOffset, inStride, out, outOffset, outStride, rows, cols);
                return;
            }
            Calls.Norm.call(
                    kernel,
                    in,
                    inOffset,
                    inStride,
                    out,
                    outOffset,
                    outStride,
                    rows,
                    cols,
                    gain == null ? in : gain,
                    gainOffset,
                    shift == null ? in : shift,
                    shiftOffset,
                    epsilon,
                    op == Rowwise.Op.LAYER_NORM,
                    gain != null,
                    shift != null);
        }
    }

    private record Product(long kernel) implements Gemv<float[]> {
        @Override
        public void multiply(
                int rows,
                int cols,
                float[] a,
                long aOffset,
                long aRow,
                float[] x,
                long xOffset,
                float[] y,
                long yOffset,
                double alpha,
                double beta) {
            Calls.Gemv.call(kernel, rows, cols, a, aOffset, aRow, x, xOffset, y, yOffset, alpha, beta);
        }
    }
}
