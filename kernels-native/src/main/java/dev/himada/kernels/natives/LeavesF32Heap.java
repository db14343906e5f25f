package dev.himada.kernels.natives;

import static dev.himada.kernels.natives.Downcalls.OPERAND;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.kernel.Gemv;
import dev.himada.spi.kernel.Reduction;
import dev.himada.spi.kernel.Rowwise;
import dev.himada.spi.kernel.Search;
import dev.himada.spi.leaf.Leaves;
import dev.himada.spi.leaf.ScoreTiles;
import dev.himada.spi.leaf.Tiles;
import dev.himada.spi.leaf.Widening;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/**
 * The calls into C. Each signature has a class, whose downcall is linked only when its {@link Linkage} asks for it. Offsets travel
 * as arguments, because a slice would be an allocation and a bounds check.
 */
@SuppressWarnings("serial") // A leaf is never serialised.
record LeavesF32Heap(Symbols symbols) implements Leaves<float[]> {
    @Override
    public Reduction<float[]> reduction(Reduction.Op op) {
        String name = Symbols.name(op);
        return switch (op) {
            case DOT, SQUARED_DISTANCE -> new Pair(symbols.sum(name));
            case SUM -> new Fold(symbols.sum(name));
            case MIN, MAX -> new Fold(symbols.kernel(name));
        };
    }

    @Override
    public Search<float[]> search(Search.Op op) {
        return new Find(symbols.scan(Symbols.name(op)));
    }

    @Override
    public Elementwise<float[]> elementwise(Elementwise.Op op) {
        String name = Symbols.name(op);
        return switch (op) {
            case ADD, SUBTRACT, MULTIPLY, AXPY -> new Zip(symbols.scan(name));
            case DIVIDE -> new Zip(symbols.kernel(name));
            case CLAMP, RELU, ABS, NEGATE, SHIFT, SCALE -> new Unary(symbols.scan(name));
            case SQRT -> new Unary(symbols.kernel(name));
            case EXP, SIGMOID, TANH, EXP_SHIFTED -> new Unary(symbols.fusing(name));
        };
    }

    @Override
    public @Nullable Rowwise<float[]> rowwise(Rowwise.Op op) {
        if (symbols.exact()) {
            return null;
        }
        return switch (op) {
            case SOFTMAX -> new Softmax(symbols.kernel("softmax"));
            case LAYER_NORM, RMS_NORM -> new Norm(symbols.kernel("norm"), op == Rowwise.Op.LAYER_NORM);
            case NORMALIZE -> null;
        };
    }

    @Override
    public @Nullable Reduction<float[]> cosine() {
        return symbols.exact() ? null : new Pair(symbols.kernel("cosine"));
    }

    @Override
    public @Nullable Gemv<float[]> gemv() {
        return symbols.exact() ? null : new Product(symbols.kernel("gemv"));
    }

    @Override
    public @Nullable ScoreTiles scoreTiles(ScoreTiles.Op op, boolean byteRows) {
        return symbols.exact() ? null : new NativeScoreTiles(symbols.kernel("score"), op.ordinal(), byteRows);
    }

    @Override
    public Widening widening() {
        return new NativeWidening(symbols.kernel("widen"));
    }

    @Override
    public Tiles<float[]> tiles() {
        return new TilesF32Heap(symbols);
    }

    private static final class Pair extends Leaf implements Reduction<float[]> {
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

    private static final class Fold extends Leaf implements Reduction<float[]> {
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

    private static final class Find extends Leaf implements Search<float[]> {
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

    private static final class Unary extends Leaf implements Elementwise<float[]> {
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

    private static final class Zip extends Leaf implements Elementwise<float[]> {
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

    private static final class Softmax extends Leaf implements Rowwise<float[]> {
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

    private static final class Norm extends Leaf implements Rowwise<float[]> {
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

    private static final class Product extends Leaf implements Gemv<float[]> {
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
