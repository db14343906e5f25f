package dev.himada.internal;

import dev.himada.api.ByteMatrix;
import dev.himada.api.DoubleCorpus;
import dev.himada.api.DoubleWeights;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatWeights;
import dev.himada.api.MatrixView;
import dev.himada.api.MemoryView;
import dev.himada.api.Storage;
import dev.himada.internal.encoding.RowReader;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.Memory;
import java.util.Objects;

/** Reads the state of views. Offsets and strides count elements. */
public final class Views {
    /** A constant, so that the JIT compiles each call on it to a read of the field. */
    private static final ViewAccess ACCESS = ViewAccess.get();

    private Views() {}

    public static Memory memory(MemoryView view) {
        return ACCESS.memory(view);
    }

    public static long offset(MemoryView view) {
        return ACCESS.offset(view);
    }

    public static long length(MemoryView view) {
        return ACCESS.length(view);
    }

    public static int rows(MatrixView matrix) {
        return ACCESS.rows(matrix);
    }

    public static int cols(MatrixView matrix) {
        return ACCESS.cols(matrix);
    }

    public static long rowStride(MatrixView matrix) {
        return ACCESS.rowStride(matrix);
    }

    public static long colStride(MatrixView matrix) {
        return ACCESS.colStride(matrix);
    }

    public static CorpusView of(FloatCorpus corpus) {
        return ACCESS.of(corpus);
    }

    public static CorpusView of(DoubleCorpus corpus) {
        return ACCESS.of(corpus);
    }

    /** Returns the {@link Memory} of full weights, or the {@code EncodedPanels} of narrow ones. */
    public static ByteMatrix bytes(EncodedMatrix matrix) {
        return ACCESS.bytes(matrix);
    }

    public static EncodedRows encoded(EncodedMatrix matrix) {
        return ACCESS.encoded(matrix);
    }

    public static Object panels(FloatWeights weights) {
        return ACCESS.panels(weights);
    }

    public static Object panels(DoubleWeights weights) {
        return ACCESS.panels(weights);
    }

    /** Returns a vector that has no element type, for internal calls. */
    public static MemoryView vector(Memory memory, long length) {
        return ACCESS.vector(memory, length);
    }

    /** Returns a dense matrix that has no element type, for internal calls. */
    public static MatrixView matrix(MemoryView data, int rows, int cols) {
        return ACCESS.matrix(data, rows, cols);
    }

    /** Returns what kernels for {@code storage} take as this operand. */
    public static Object base(MemoryView view, Storage storage) {
        return memory(view).base(storage);
    }

    /** Returns a corpus of all the rows of a matrix. */
    public static Corpus corpus(MatrixView rows, boolean bytes) {
        return new Corpus(memory(rows), offset(rows), rowStride(rows), rows(rows), cols(rows), bytes);
    }

    /** Returns a reader of a matrix of floats. */
    public static RowReader reader(MatrixView matrix) {
        return RowReader.of(
                Element.F32, memory(matrix), offset(matrix), rowStride(matrix), colStride(matrix), cols(matrix));
    }

    /** Returns the index in its memory of one element of a matrix, after checking that there is one. */
    public static long index(MatrixView matrix, int row, int col) {
        return offset(matrix)
                + Objects.checkIndex(row, rows(matrix)) * rowStride(matrix)
                + Objects.checkIndex(col, cols(matrix)) * colStride(matrix);
    }

    /** Returns the storage kind of a call on two operands. */
    public static Storage storage(MemoryView a, MemoryView b) {
        return storage(memory(a).traits | memory(b).traits);
    }

    /** Returns the storage kind of a call on up to four operands. Repeat one to pass fewer. */
    public static Storage storage(MemoryView a, MemoryView b, MemoryView c, MemoryView d) {
        return storage(memory(a).traits | memory(b).traits | memory(c).traits | memory(d).traits);
    }

    /** Returns the storage kind of a call whose operands have these traits between them. */
    public static Storage storage(int traits) {
        if (traits < Memory.SHARED) {
            return traits == Memory.ARRAY ? Storage.HEAP : traits == Memory.SEGMENT ? Storage.OFF_HEAP : Storage.MIXED;
        }
        return traits < Memory.MAPPED ? Storage.SHARED : Storage.MAPPED;
    }
}
