package dev.himada.kernels.natives;

import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.kernel.Reduction;
import dev.himada.spi.kernel.Rowwise;
import dev.himada.spi.kernel.Search;
import dev.himada.spi.leaf.Leaves;
import dev.himada.spi.leaf.Tiles;
import java.lang.foreign.MemorySegment;

/** The calls into C. Offsets travel as arguments, because a slice would be an allocation and a bounds check. */
record LeavesF32Heap(Symbols symbols) implements Leaves<float[]> {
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
        @Override
        public double reduce(float[] a, long aOffset, float[] b, long bOffset, long n) {
            try {
                return (double)
                        Downcalls.Pair.HANDLE.invokeExact(kernel, Segments.of(a), aOffset, Segments.of(b), bOffset, n);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }

    private record Fold(MemorySegment kernel) implements Reduction<float[]> {
        @Override
        public double reduce(float[] a, long aOffset, float[] b, long bOffset, long n) {
            try {
                return (double) Downcalls.Fold.HANDLE.invokeExact(kernel, Segments.of(a), aOffset, n);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }

    private record Find(MemorySegment kernel) implements Search<float[]> {
        @Override
        public long find(float[] a, long offset, long n, int key) {
            try {
                return (long) Downcalls.Find.HANDLE.invokeExact(kernel, Segments.of(a), offset, n);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }

    private record Unary(MemorySegment kernel) implements Elementwise<float[]> {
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
                Downcalls.Unary.HANDLE.invokeExact(
                        kernel, Segments.of(a), aOffset, Segments.of(out), outOffset, n, p, q);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }

    private record Rows(MemorySegment kernel) implements Rowwise<float[]> {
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
                Downcalls.Rows.HANDLE.invokeExact(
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
