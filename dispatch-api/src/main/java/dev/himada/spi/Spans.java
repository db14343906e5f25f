package dev.himada.spi;

import dev.himada.api.Storage;
import dev.himada.spi.encoding.EncodedPanels;
import dev.himada.spi.encoding.Prefilter;
import dev.himada.spi.encoding.RowReader;
import dev.himada.spi.memory.Corpus;
import dev.himada.spi.memory.Element;
import dev.himada.spi.memory.Memory;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the state of views. Offsets and strides count elements. */
public final class Spans {
    private Spans() {}

    public static Memory memory(Span span) {
        return span.memory;
    }

    /** Returns what kernels for {@code storage} take as this operand. */
    public static Object base(Span span, Storage storage) {
        return span.memory.base(storage);
    }

    public static long offset(Span span) {
        return span.offset;
    }

    public static long length(Span span) {
        return span.length;
    }

    public static void move(Span span, long offset) {
        span.offset = offset;
    }

    public static int rows(Grid grid) {
        return grid.rows;
    }

    public static int cols(Grid grid) {
        return grid.cols;
    }

    public static long rowStride(Grid grid) {
        return grid.rowStride;
    }

    public static long colStride(Grid grid) {
        return grid.colStride;
    }

    public static Corpus corpus(CorpusView view) {
        return view.corpus;
    }

    /** Returns a corpus of all the rows of a matrix. */
    public static Corpus corpus(Grid rows, boolean bytes) {
        return new Corpus(rows.memory, rows.offset, rows.rowStride, rows.rows, rows.cols, bytes);
    }

    /** Returns a reader of a matrix of floats. */
    public static RowReader reader(Grid grid) {
        return RowReader.of(Element.F32, grid.memory, grid.offset, grid.rowStride, grid.colStride, grid.cols);
    }

    public static @Nullable Prefilter prefilter(CorpusView view) {
        return view.prefilter;
    }

    public static CorpusView.@Nullable Rescoring rescoring(CorpusView view) {
        return view.rescoring;
    }

    public static @Nullable EncodedPanels encoded(WeightsView weights) {
        return weights.encoded;
    }

    public static Grid matrix(CorpusView view) {
        return view.rows;
    }

    public static @Nullable Span norms(CorpusView view) {
        return view.norms;
    }

    /** Returns the index in its memory of one element of a matrix, after checking that there is one. */
    public static long index(Grid grid, int row, int col) {
        return grid.offset
                + Objects.checkIndex(row, grid.rows) * grid.rowStride
                + Objects.checkIndex(col, grid.cols) * grid.colStride;
    }

    /** Returns the storage kind of a call on two operands. */
    public static Storage storage(Span a, Span b) {
        return storage(a.memory.traits | b.memory.traits);
    }

    /** Returns the storage kind of a call on up to four operands. Repeat one to pass fewer. */
    public static Storage storage(Span a, Span b, Span c, Span d) {
        return storage(a.memory.traits | b.memory.traits | c.memory.traits | d.memory.traits);
    }

    /** Returns the storage kind of a call whose operands have these traits between them. */
    public static Storage storage(int traits) {
        if (traits < Memory.SHARED) {
            return traits == Memory.ARRAY ? Storage.HEAP : traits == Memory.SEGMENT ? Storage.OFF_HEAP : Storage.MIXED;
        }
        return traits < Memory.MAPPED ? Storage.SHARED : Storage.MAPPED;
    }
}
