package dev.himada.ops.solve;

import dev.himada.api.MatrixView;
import dev.himada.internal.Views;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.analytics.Block;
import dev.himada.ops.analytics.RoutineContext;
import dev.himada.ops.analytics.Transposer;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Moves matrices between the caller's views and the arrays that a solve works in. */
final class Staging {
    private static final int LINE_BYTES = 64;

    /** A large array starts this far before a cache line, behind its header. */
    private static final int LEAD_BYTES = 48;

    /** New memory of this many elements would cost more in page faults than a factorisation of it does. */
    private static final int REUSED = 128;

    /** For each element type, the array of the last solve. The collector may take it. */
    private static final AtomicReferenceArray<WeakReference<Memory>> SPARE =
            new AtomicReferenceArray<>(Element.values().length);

    private final RoutineContext context;
    private final Transposer transposer;
    private final Element element;

    Staging(Blas blas) {
        this.context = blas.context;
        this.transposer = blas.transposer;
        this.element = context.element;
    }

    /** Returns a matrix of any values. Its rows start on cache lines, and do not share the sets of a cache. */
    Block room(long rows, long cols, boolean borrowed) {
        if (rows * cols < REUSED) {
            return context.scratch((int) rows, cols);
        }
        int lanes = LINE_BYTES / element.bytes();
        long stride = (Math.ceilDiv(cols, lanes) | 1) * lanes;
        int lead = LEAD_BYTES / element.bytes();
        int length = checkLength(lead + rows * stride);
        WeakReference<Memory> spare = borrowed ? SPARE.getAndSet(element.ordinal(), null) : null;
        Memory memory = spare == null ? null : spare.get();
        if (memory == null || memory.segment.byteSize() < element.bytes(length)) {
            memory = Memory.onHeap(element, length);
        }
        return new Block(memory, lead, stride, (int) rows, cols);
    }

    /** Lets the next solve borrow a room that nothing uses any more. */
    void release(Block room) {
        if (room.offset() > 0) {
            SPARE.set(element.ordinal(), new WeakReference<>(room.memory()));
        }
    }

    static int checkLength(long elements) {
        if (elements > Integer.MAX_VALUE - 8) {
            throw new IllegalArgumentException(
                    "the solve needs " + elements + " elements in one array, which is more than an array can hold");
        }
        return (int) elements;
    }

    /** Returns a matrix in an array, with contiguous rows. It is a copy unless the view is such a matrix. */
    Block read(MatrixView view) {
        return isPlain(view) ? Block.of(view) : copy(view);
    }

    /** Does the same with no gaps between the rows. */
    Block readDense(MatrixView view) {
        return isPlain(view) && Views.rowStride(view) == Views.cols(view) ? Block.of(view) : copy(view);
    }

    static boolean isPlain(MatrixView view) {
        return Views.memory(view).traits == Memory.ARRAY && Views.colStride(view) == 1;
    }

    private Block copy(MatrixView view) {
        Block stored = stored(view);
        if (stored.memory().traits != Memory.ARRAY || Views.colStride(view) == 1) {
            Block copy = context.scratch(stored.rows(), stored.cols());
            copy(stored, copy);
            stored = copy;
        }
        return Views.colStride(view) == 1 ? stored : transposed(stored);
    }

    void write(Block matrix, MatrixView view) {
        copy(Views.colStride(view) == 1 ? matrix : transposed(matrix), stored(view));
    }

    /** Returns a view, or its transpose if that is what has contiguous rows. */
    private static Block stored(MatrixView view) {
        return Views.colStride(view) == 1
                ? Block.of(view)
                : new Block(
                        Views.memory(view),
                        Views.offset(view),
                        Views.colStride(view),
                        /* rows= */ Views.cols(view),
                        /* cols= */ Views.rows(view));
    }

    private Block transposed(Block matrix) {
        Block transpose = context.scratch((int) matrix.cols(), matrix.rows());
        transposer.copy(matrix, transpose);
        return transpose;
    }

    private void copy(Block from, Block to) {
        int runs = from.isDense() && to.isDense() ? 1 : from.rows();
        for (int i = 0; i < runs; i++) {
            context.copy(from.part(i, 0, 1, runs == 1 ? from.rows() * from.cols() : from.cols()), to.part(i, 0, 1, 0));
        }
    }
}
