package dev.himada.api;

import dev.himada.internal.CorpusView;
import dev.himada.internal.ViewAccess;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.Memory;

/** Reads the package-private state of views for the rest of Himada. */
final class ViewFields extends ViewAccess {
    @Override
    protected Memory memory(MemoryView view) {
        return view.memory;
    }

    @Override
    protected long offset(MemoryView view) {
        return view.offset;
    }

    @Override
    protected long length(MemoryView view) {
        return view.length;
    }

    @Override
    protected int rows(MatrixView matrix) {
        return matrix.rows;
    }

    @Override
    protected int cols(MatrixView matrix) {
        return matrix.cols;
    }

    @Override
    protected long rowStride(MatrixView matrix) {
        return matrix.rowStride;
    }

    @Override
    protected long colStride(MatrixView matrix) {
        return matrix.colStride;
    }

    @Override
    protected CorpusView of(FloatCorpus corpus) {
        return corpus.view;
    }

    @Override
    protected CorpusView of(DoubleCorpus corpus) {
        return corpus.view;
    }

    @Override
    protected Object panels(FloatWeights weights) {
        return weights.panels;
    }

    @Override
    protected Object panels(DoubleWeights weights) {
        return weights.panels;
    }

    @Override
    protected MemoryView vector(Memory memory, long length) {
        return new MemoryView(memory, 0, length);
    }

    @Override
    protected MatrixView matrix(MemoryView data, int rows, int cols) {
        return new MatrixView(data, rows, cols, cols);
    }

    @Override
    protected EncodedRows encoded(EncodedMatrix matrix) {
        return matrix.encoded;
    }

    @Override
    protected ByteMatrix bytes(EncodedMatrix matrix) {
        return matrix.asBytes();
    }
}
