package dev.himada.ops.gemm;

import dev.himada.api.Activation;
import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.ops.math.ActivationsF32;
import dev.himada.ops.math.ActivationsF64;
import org.jspecify.annotations.Nullable;

/**
 * Describes {@code c = activation(alpha·a·b + beta·c + bias)}, where a is m×k and b is k×n. Any size may be 0. When beta is 0, c is
 * not read. The bias, if any, has one element for each column.
 *
 * <p>Element (i, p) of a is at {@code aOffset + i·aRow + p·aCol}, and likewise in b; one stride of each is 1. If b is in panels, each
 * has {@code bRow} columns and they lie {@code bCol} apart.
 *
 * <p>A call may not allocate, so descriptions are borrowed and filled in. A kernel never changes the one that it is given.
 *
 * @param <S> the type of an operand's base
 */
@SuppressWarnings("NullAway") // The operands are null only while nobody has borrowed it.
public final class Gemm<S> implements AutoCloseable {
    private static final ScratchPool<Gemm<?>> IDLE = ScratchPool.shared(Gemm::new, null);

    public int m;
    public int k;
    public int n;
    public S a;
    public long aOffset;
    public long aRow;
    public long aCol;
    public Object b;
    public long bOffset;
    public long bRow;
    public long bCol;
    public boolean inPanels;
    public S c;
    public long cOffset;
    public long cRow;
    public double alpha;
    public double beta;
    public @Nullable S bias;
    public long biasOffset;
    public Activation activation = Activation.NONE;

    private @Nullable Gemm<S> block;

    private Gemm() {}

    /** Returns a description of {@code c = a·b} that still needs its operands. Closing it gives it back. */
    @SuppressWarnings("unchecked") // An idle one holds no operand.
    public static <S> Gemm<S> borrow(int m, int k, int n) {
        return ((Gemm<S>) IDLE.take()).sized(m, k, n).scaled(1, 0).finished(null, 0, Activation.NONE);
    }

    /** Returns a new description of {@code c = a·b} for matrices with no gaps between their rows. It need not be closed. */
    public static <S> Gemm<S> dense(int m, int k, int n, S a, S b, S c) {
        return new Gemm<S>()
                .sized(m, k, n)
                .scaled(1, 0)
                .a(a, 0, k, 1)
                .b(b, 0, n, 1)
                .c(c, 0, n);
    }

    private Gemm<S> sized(long rows, long depth, long columns) {
        m = (int) rows;
        k = (int) depth;
        n = (int) columns;
        return this;
    }

    public Gemm<S> a(S base, long offset, long rowStride, long colStride) {
        // Storing a reference takes a fence under G1, and the blocks of a product repeat theirs.
        if (a != base) {
            a = base;
        }
        aOffset = offset;
        aRow = rowStride;
        aCol = colStride;
        return this;
    }

    public Gemm<S> b(Object base, long offset, long rowStride, long colStride) {
        if (b != base) {
            b = base;
        }
        bOffset = offset;
        bRow = rowStride;
        bCol = colStride;
        inPanels = false;
        return this;
    }

    /** Sets a b whose element (p, j) is at {@code offset + (j / width)·stride + p·width + j % width}. */
    public Gemm<S> panels(Object base, long offset, long width, long stride) {
        b(base, offset, width, stride).inPanels = true;
        return this;
    }

    public Gemm<S> c(S base, long offset, long rowStride) {
        if (c != base) {
            c = base;
        }
        cOffset = offset;
        cRow = rowStride;
        return this;
    }

    public Gemm<S> scaled(double ofProduct, double ofOld) {
        alpha = ofProduct;
        beta = ofOld;
        return this;
    }

    public Gemm<S> finished(@Nullable S addend, long offset, Activation function) {
        bias = addend;
        biasOffset = offset;
        if (activation != function) {
            activation = function;
        }
        return this;
    }

    /**
     * Returns the block that starts at row i, depth p and column j, and has at most these sizes. The blocks of one part of c must be
     * multiplied in order of depth: the first applies beta, and the last the bias and the activation. Every call returns the same
     * object, which the caller may change.
     */
    public Gemm<S> block(long i, long p, long j, long rows, long depth, long columns) {
        if (block == null) {
            block = new Gemm<>();
        }
        return describe(block, i, p, j, rows, depth, columns);
    }

    /** Does the same for a description that is the caller's own to change, which spares a small product the copy. */
    public Gemm<S> blockOrWhole(long i, long p, long j, long rows, long depth, long columns) {
        return rows >= m && depth >= k && columns >= n && (i | p | j) == 0
                ? this
                : block(i, p, j, rows, depth, columns);
    }

    /** Returns a part of c at full depth, which another thread may ask for and must close. */
    public Gemm<S> borrowPart(long i, long j, long rows, long columns) {
        return describe(borrow(0, 0, 0), i, 0, j, rows, k, columns);
    }

    private Gemm<S> describe(Gemm<S> part, long i, long p, long j, long rows, long depth, long columns) {
        boolean last = p + depth >= k;
        part.sized(Math.min(m - i, rows), Math.min(k - p, depth), Math.min(n - j, columns))
                .a(a, aOffset + i * aRow + p * aCol, aRow, aCol)
                .b(b, bAt(p, j), bRow, bCol)
                .c(c, cOffset + i * cRow + j, cRow)
                .scaled(alpha, p == 0 ? beta : 1)
                .finished(last ? bias : null, biasOffset + j, last ? activation : Activation.NONE);
        part.inPanels = inPanels;
        return part;
    }

    /** Returns the index of an element of b, whose column starts a panel if there are any. */
    long bAt(long p, long j) {
        return bOffset + p * bRow + (inPanels && j > 0 ? j / bRow : j) * bCol;
    }

    public boolean isEmpty() {
        return m == 0 || n == 0;
    }

    /** Returns whether it has a bias or an activation. */
    public boolean hasEpilogue() {
        return bias != null || activation != Activation.NONE;
    }

    /** Returns whether {@link Matmul#multiplyDense} could take it. */
    boolean isDense() {
        return alpha == 1
                && beta == 0
                && !hasEpilogue()
                && aRow == k
                && aCol == 1
                && bRow == n
                && bCol == 1
                && cRow == n;
    }

    /** Writes {@code c = activation(factor·c + bias)} element by element, for a product that no tile has finished. */
    public void applyEpilogue(Element element, double factor) {
        for (int i = 0; i < m; i++) {
            for (int j = 0; j < n; j++) {
                long at = cOffset + i * cRow + j;
                double value = factor == 0 ? 0 : element.round(factor * element.get(c, at));
                if (bias != null) {
                    value += element.get(bias, biasOffset + j);
                }
                element.set(
                        c,
                        at,
                        element == Element.F32
                                ? ActivationsF32.apply(activation, (float) value)
                                : ActivationsF64.apply(activation, value));
            }
        }
    }

    @Override
    public void close() {
        for (Gemm<S> used = this; used != null; used = used.block) {
            used.a = null;
            used.b = null;
            used.c = null;
            used.bias = null;
        }
        IDLE.give(this);
    }
}
