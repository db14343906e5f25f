package dev.himada.kernels.natives;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.kernel.Reduction;
import dev.himada.spi.kernel.Rowwise;
import dev.himada.spi.kernel.Search;
import dev.himada.spi.leaf.Leaves;
import dev.himada.spi.leaf.Tiles;
import java.lang.foreign.AddressLayout;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * The calls into C. Linking costs milliseconds, so each signature has a class that links it on first use. Offsets travel
 * as arguments, because a slice would be an allocation and a bounds check.
 */
record LeavesF32Heap(Symbols symbols) implements Leaves<float[]> {
    private static final AddressLayout POINTER = Downcalls.pointer(float[].class);

    @Override
    public Reduction<float[]> reduction(Reduction.Op op) {
        return switch (op) {
            case DOT -> new Pair(symbols.kernel(op));
            case SUM, MIN, MAX -> new Fold(symbols.kernel(op));
        };
    }

    @Override
    public Search<float[]> search(Search.Op op) {
        return switch (op) {
            case ARGMAX -> new Find(symbols.kernel(op));
        };
    }

    @Override
    public Elementwise<float[]> elementwise(Elementwise.Op op) {
        return switch (op) {
            case CLAMP, SCALE, EXP_SHIFTED -> new Unary(symbols.kernel(op));
        };
    }

    @Override
    public Rowwise<float[]> rowwise(Rowwise.Op op) {
        return switch (op) {
            case SOFTMAX -> new Rows(symbols.kernel(op));
        };
    }

    @Override
    public Tiles<float[]> tiles() {
        return new TilesF32Heap(
                symbols.constant("tile_rows"),
                symbols.constant("tile_columns"),
                symbols.kernel("pack"),
                symbols.kernel("multiply"));
    }

    private record Pair(MemorySegment kernel) implements Reduction<float[]> {
        private static final MethodHandle HANDLE =
                Downcalls.link(FunctionDescriptor.of(JAVA_DOUBLE, POINTER, JAVA_LONG, POINTER, JAVA_LONG, JAVA_LONG));

        @Override
        public double reduce(float[] a, long aOffset, float[] b, long bOffset, long n) {
            try {
                return (double) HANDLE.invokeExact(kernel, Segments.of(a), aOffset, Segments.of(b), bOffset, n);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }

    private record Fold(MemorySegment kernel) implements Reduction<float[]> {
        private static final MethodHandle HANDLE =
                Downcalls.link(FunctionDescriptor.of(JAVA_DOUBLE, POINTER, JAVA_LONG, JAVA_LONG));

        @Override
        public double reduce(float[] a, long aOffset, float[] b, long bOffset, long n) {
            try {
                return (double) HANDLE.invokeExact(kernel, Segments.of(a), aOffset, n);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }

    private record Find(MemorySegment kernel) implements Search<float[]> {
        private static final MethodHandle HANDLE =
                Downcalls.link(FunctionDescriptor.of(JAVA_LONG, POINTER, JAVA_LONG, JAVA_LONG));

        @Override
        public long find(float[] a, long offset, long n, int key) {
            try {
                return (long) HANDLE.invokeExact(kernel, Segments.of(a), offset, n);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }

    private record Unary(MemorySegment kernel) implements Elementwise<float[]> {
        private static final MethodHandle HANDLE = Downcalls.link(
                FunctionDescriptor.ofVoid(POINTER, JAVA_LONG, POINTER, JAVA_LONG, JAVA_LONG, JAVA_DOUBLE, JAVA_DOUBLE));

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
            try {
                HANDLE.invokeExact(kernel, Segments.of(a), aOffset, Segments.of(out), outOffset, n, p, q);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }

    private record Rows(MemorySegment kernel) implements Rowwise<float[]> {
        private static final MethodHandle HANDLE = Downcalls.link(FunctionDescriptor.ofVoid(
                POINTER, JAVA_LONG, JAVA_LONG, POINTER, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

        @Override
        public void apply(
                float[] in,
                long inOffset,
                long inStride,
                float[] out,
                long outOffset,
                long outStride,
                int rows,
                long cols) {
            try {
                HANDLE.invokeExact(
                        kernel,
                        Segments.of(in),
                        inOffset,
                        inStride,
                        Segments.of(out),
                        outOffset,
                        outStride,
                        (long) rows,
                        cols);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }
}
