// Twins: f64, off-heap, mixed
package dev.himada.kernels.natives;

import static dev.himada.kernels.natives.Downcalls.OPERAND;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.ops.base.KernelOperation;
import dev.himada.ops.gemm.DenseProduct;
import dev.himada.ops.gemm.Tiles;
import dev.himada.ops.gemv.Gemv;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.search.Search;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/**
 * The calls into C. Each signature has a class, whose downcall is linked only when its {@link Linkage} asks for it. Offsets travel
 * as arguments, because a slice would be an allocation and a bounds check.
 */
@SuppressWarnings("serial") // It is a Throwable only to keep the JIT from inlining it.
final class NativeCallsF32Heap {
    private NativeCallsF32Heap() {}

    static Object load(KernelOperation<?> operation, Symbols symbols) {
        if (operation == Tiles.Op.MATMUL) {
            return new NativeTilesF32Heap(symbols);
        }
        MemorySegment kernel = symbols.kernel(Symbols.name(operation));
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
        } else if (operation instanceof MapOperation map) {
            return map.inputs() == 2 ? new Zip(kernel) : new Unary(kernel);
        } else if (operation instanceof Rowwise.Op op) {
            return op == Rowwise.Op.SOFTMAX ? new Softmax(kernel) : new Norm(kernel, op == Rowwise.Op.LAYER_NORM);
        }
        return operation == Gemv.Op.GEMV ? new Product(kernel) : new NativeTilesF32Heap.Direct(kernel);
    }

    private static final class Pair extends NativeCall implements Reduction<float[]> {
        private static final Linkage LINKAGE = new Linkage(float[].class);

        private static final class PairDowncall {
            static final MethodHandle HANDLE = Downcalls.link(
                    float[].class,
                    FunctionDescriptor.of(JAVA_DOUBLE, OPERAND, JAVA_LONG, OPERAND, JAVA_LONG, JAVA_LONG));
        }

        Pair(MemorySegment kernel) {
            super(kernel);
        }

        @Override
        public double reduce(float[] a, long aOffset, float[] b, long bOffset, long n) {
            if (LINKAGE.useJni()) {
                return Jni.pair(kernel, a, aOffset, b, bOffset, n);
            }
            try {
                return (double) PairDowncall.HANDLE.invokeExact(kernel, a, aOffset, b, bOffset, n);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }

    private static final class Fold extends NativeCall implements Reduction<float[]> {
        private static final Linkage LINKAGE = new Linkage(float[].class);

        private static final class FoldDowncall {
            static final MethodHandle HANDLE =
                    Downcalls.link(float[].class, FunctionDescriptor.of(JAVA_DOUBLE, OPERAND, JAVA_LONG, JAVA_LONG));
        }

        Fold(MemorySegment kernel) {
            super(kernel);
        }

        @Override
        public double reduce(float[] a, long aOffset, float[] b, long bOffset, long n) {
            if (LINKAGE.useJni()) {
                return Jni.fold(kernel, a, aOffset, n);
            }
            try {
                return (double) FoldDowncall.HANDLE.invokeExact(kernel, a, aOffset, n);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }

    private static final class Find extends NativeCall implements Search<float[]> {
        private static final Linkage LINKAGE = new Linkage(float[].class);

        private static final class FindDowncall {
            static final MethodHandle HANDLE =
                    Downcalls.link(float[].class, FunctionDescriptor.of(JAVA_LONG, OPERAND, JAVA_LONG, JAVA_LONG));
        }

        Find(MemorySegment kernel) {
            super(kernel);
        }

        @Override
        public long find(float[] a, long offset, long n, int key) {
            if (LINKAGE.useJni()) {
                return Jni.find(kernel, a, offset, n);
            }
            try {
                return (long) FindDowncall.HANDLE.invokeExact(kernel, a, offset, n);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }

    private static final class Unary extends NativeCall implements Elementwise<float[]> {
        private static final Linkage LINKAGE = new Linkage(float[].class);

        private static final class UnaryDowncall {
            static final MethodHandle HANDLE = Downcalls.link(
                    float[].class,
                    FunctionDescriptor.ofVoid(
                            OPERAND, JAVA_LONG, OPERAND, JAVA_LONG, JAVA_LONG, JAVA_DOUBLE, JAVA_DOUBLE));
        }

        Unary(MemorySegment kernel) {
            super(kernel);
        }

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
            if (LINKAGE.useJni()) {
                Jni.unary(kernel, a, aOffset, out, outOffset, n, p, q);
                return;
            }
            try {
                UnaryDowncall.HANDLE.invokeExact(kernel, a, aOffset, out, outOffset, n, p, q);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }

    private static final class Zip extends NativeCall implements Elementwise<float[]> {
        private static final Linkage LINKAGE = new Linkage(float[].class);

        private static final class ZipDowncall {
            static final MethodHandle HANDLE = Downcalls.link(
                    float[].class,
                    FunctionDescriptor.ofVoid(
                            OPERAND, JAVA_LONG, OPERAND, JAVA_LONG, OPERAND, JAVA_LONG, JAVA_LONG, JAVA_DOUBLE));
        }

        Zip(MemorySegment kernel) {
            super(kernel);
        }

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
            if (LINKAGE.useJni()) {
                Jni.zip(kernel, a, aOffset, b, bOffset, out, outOffset, n, p);
                return;
            }
            try {
                ZipDowncall.HANDLE.invokeExact(kernel, a, aOffset, b, bOffset, out, outOffset, n, p);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }

    private static final class Softmax extends NativeCall implements Rowwise<float[]> {
        private static final Linkage LINKAGE = new Linkage(float[].class);

        private static final class SoftmaxDowncall {
            static final MethodHandle HANDLE = Downcalls.link(
                    float[].class,
                    FunctionDescriptor.ofVoid(
                            OPERAND, JAVA_LONG, JAVA_LONG, OPERAND, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));
        }

        Softmax(MemorySegment kernel) {
            super(kernel);
        }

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
            if (LINKAGE.useJni()) {
                Jni.softmax(kernel, in, inOffset, inStride, out, outOffset, outStride, rows, cols);
                return;
            }
            try {
                SoftmaxDowncall.HANDLE.invokeExact(
                        kernel, in, inOffset, inStride, out, outOffset, outStride, (long) rows, cols);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }

    private static final class Norm extends NativeCall implements Rowwise<float[]> {
        private static final Linkage LINKAGE = new Linkage(float[].class);

        private static final class NormDowncall {
            static final MethodHandle HANDLE = Downcalls.link(
                    float[].class,
                    FunctionDescriptor.ofVoid(
                            OPERAND,
                            JAVA_LONG,
                            JAVA_LONG,
                            OPERAND,
                            JAVA_LONG,
                            JAVA_LONG,
                            JAVA_LONG,
                            JAVA_LONG,
                            OPERAND,
                            JAVA_LONG,
                            OPERAND,
                            JAVA_LONG,
                            JAVA_DOUBLE,
                            JAVA_BOOLEAN,
                            JAVA_BOOLEAN,
                            JAVA_BOOLEAN));
        }

        private final boolean centred;

        Norm(MemorySegment kernel, boolean centred) {
            super(kernel);
            this.centred = centred;
        }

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
            float[] gainOrUnread = gain == null ? in : gain;
            float[] shiftOrUnread = shift == null ? in : shift;
            boolean hasGain = gain != null;
            boolean hasShift = shift != null;
            if (LINKAGE.useJni()) {
                Jni.norm(
                        kernel,
                        in,
                        inOffset,
                        inStride,
                        out,
                        outOffset,
                        outStride,
                        rows,
                        cols,
                        gainOrUnread,
                        gainOffset,
                        shiftOrUnread,
                        shiftOffset,
                        epsilon,
                        centred,
                        hasGain,
                        hasShift);
                return;
            }
            try {
                NormDowncall.HANDLE.invokeExact(
                        kernel,
                        in,
                        inOffset,
                        inStride,
                        out,
                        outOffset,
                        outStride,
                        (long) rows,
                        cols,
                        gainOrUnread,
                        gainOffset,
                        shiftOrUnread,
                        shiftOffset,
                        epsilon,
                        centred,
                        hasGain,
                        hasShift);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }

    private static final class Product extends NativeCall implements Gemv<float[]> {
        private static final Linkage LINKAGE = new Linkage(float[].class);

        private static final class ProductDowncall {
            static final MethodHandle HANDLE = Downcalls.link(
                    float[].class,
                    FunctionDescriptor.ofVoid(
                            JAVA_LONG,
                            JAVA_LONG,
                            OPERAND,
                            JAVA_LONG,
                            JAVA_LONG,
                            OPERAND,
                            JAVA_LONG,
                            OPERAND,
                            JAVA_LONG,
                            JAVA_DOUBLE,
                            JAVA_DOUBLE));
        }

        Product(MemorySegment kernel) {
            super(kernel);
        }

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
            if (LINKAGE.useJni()) {
                Jni.gemv(kernel, rows, cols, a, aOffset, aRow, x, xOffset, y, yOffset, alpha, beta);
                return;
            }
            try {
                ProductDowncall.HANDLE.invokeExact(
                        kernel, (long) rows, (long) cols, a, aOffset, aRow, x, xOffset, y, yOffset, alpha, beta);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }
}
