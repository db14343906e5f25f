package dev.himada.ops.device;

import dev.himada.api.Encoding;
import dev.himada.api.MatrixView;
import dev.himada.internal.Family;
import dev.himada.internal.Overlap;
import dev.himada.internal.Shape;
import dev.himada.internal.device.BatchStatistics;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.device.Region;
import dev.himada.internal.memory.Element;
import dev.himada.ops.attention.Attention;
import dev.himada.ops.formula.FormulaCall;
import dev.himada.ops.formula.FormulaFamily;
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.gemv.Gemv;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.search.Search;
import dev.himada.ops.topk.ScoreFamily;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The memory and kernels behind a {@link dev.himada.api.Device}. Arguments have been checked, but may be empty. Any
 * method may throw {@link DeviceFailure}, and may return before its work is done unless it gives a result.
 */
public interface Residence {
    /**
     * A matrix in memory that only its residence understands. It is {@linkplain #isDense dense} unless a method says that it need not be.
     *
     * @param halves is F16 or BF16 if each two of its bytes are such a number
     */
    record Buffer(
            Object memory,
            Element element,
            int rows,
            int cols,
            @Nullable Encoding halves,
            long offset,
            long stride) {
        public Buffer(Object memory, Element element, int rows, int cols) {
            this(memory, element, rows, cols, null, 0, cols);
        }

        public Buffer asHalves(Encoding encoding) {
            return new Buffer(memory, element, rows, cols, encoding, offset, stride);
        }

        public Buffer slice(int row, int col, int height, int width) {
            return new Buffer(memory, element, height, width, null, offset + row * stride + col, stride);
        }

        /** Returns whether it starts its memory, and has no gaps. */
        public boolean isDense() {
            return length() == 0 || (offset == 0 && (stride == cols || rows == 1));
        }

        @SuppressWarnings("ReferenceEquality") // Slices of one buffer have its very memory, and its stride.
        public Overlap overlap(Buffer other) {
            if (memory != other.memory || length() == 0 || other.length() == 0) {
                return Overlap.NONE;
            } else if (equals(other)) {
                return Overlap.SAME;
            }
            long down = other.offset / stride - offset / stride;
            long across = other.offset % stride - offset % stride;
            return down < rows && -down < other.rows && across < cols && -across < other.cols
                    ? Overlap.PARTIAL
                    : Overlap.NONE;
        }

        /** Returns how many numbers a row has. */
        public int width() {
            return halves == null ? cols : cols / 2;
        }

        public long length() {
            return (long) rows * width();
        }

        public long bytes() {
            return bytes(element, rows, cols);
        }

        /** Saturates at a size that no memory has, and of which a few can still be added up. */
        public static long bytes(Element element, int rows, int cols) {
            return Math.min((long) rows * cols, 1L << 56) * element.bytes();
        }
    }

    /** One item of a batch: {@code c = a·b} on host operands, where c has contiguous rows. */
    record Product(Family<Matmul<Object>> family, MatrixView a, MatrixView b, MatrixView c) {}

    String name();

    /** Returns a buffer whose contents are left over from its last use. */
    Buffer allocate(Element element, int rows, int cols);

    /** Never fails. */
    void release(Buffer buffer);

    void clear(Buffer buffer);

    /** One of the two may be halves if the other is f32. If neither is, and they have one shape, they need not be dense. */
    void copy(Buffer from, Buffer to);

    void write(Region from, Buffer to);

    void read(Buffer from, Region to);

    /** An operation on one vector is passed it twice, here and in {@link #reduce}. */
    void map(Family<Elementwise<Object>> family, Buffer a, Buffer b, Buffer out, double p, double q);

    double reduce(Family<Reduction<Object>> family, Buffer a, Buffer b);

    long find(Family<Search<Object>> family, Buffer a);

    void byRow(
            Family<Rowwise<Object>> family,
            Buffer in,
            Buffer out,
            @Nullable Buffer gain,
            @Nullable Buffer shift,
            double epsilon);

    /** There is an id for each row of out, and nobody changes them. */
    void gather(Buffer in, int[] ids, Buffer out);

    /** No operand need be dense. */
    void attend(
            Family<Attention> family,
            Buffer q,
            Buffer k,
            Buffer v,
            Attention.Sequences sequences,
            double scale,
            Buffer out);

    /** The base of each array is a buffer, which need not be dense. */
    void run(FormulaFamily family, FormulaCall call);

    /** Returns the variants of a family that are worth a race at a shape, likeliest first. The next call may name one of them. */
    default List<String> variants(Family<?> family, Shape shape) {
        return List.of();
    }

    void gemv(Family<Gemv<Object>> family, Buffer matrix, Buffer x, Buffer y);

    /** The operands are whole buffers. Both factors may be halves of one encoding, as the queries and the corpus below may, and then so may c. */
    void matmul(Family<Matmul<Object>> family, Gemm<Buffer> gemm, @Nullable String variant);

    void score(ScoreFamily family, Buffer queries, Buffer corpus, Buffer scores);

    int top(
            ScoreFamily family,
            Buffer queries,
            Buffer corpus,
            @Nullable BitSet filter,
            int k,
            int[] ids,
            Object scores,
            @Nullable String variant);

    void synchronize();

    /** Returns the most products of a batch that can be under way at once. */
    int lanes();

    /** Returns the memory that could still be allocated. */
    long freeBytes();

    /** Runs products, at most {@code inFlight} at once. A failure's progress is the number that were written. */
    void run(List<Product> products, int inFlight, BatchStatistics statistics);
}
