package dev.himada.internal;

import dev.himada.api.MatrixView;
import dev.himada.api.MemoryView;
import dev.himada.internal.encoding.Prefilter;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.EncodedRows;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The state of a public corpus: what kernels take, the views that it was made from, and the other stage of a top-k. */
public record CorpusView(
        Corpus corpus,
        MatrixView matrix,
        @Nullable MemoryView norms,
        @Nullable Prefilter prefilter,
        @Nullable Rescoring rescoring) {

    /** The full rows against which the best {@code count} of an encoded corpus are scored again. */
    public record Rescoring(MatrixView rows, int count) {}

    public static CorpusView of(MatrixView rows, boolean bytes) {
        Corpus corpus = Views.corpus(rows, bytes);
        Arguments.contiguousRows("rows", rows);
        return new CorpusView(corpus, rows, null, null, null);
    }

    /** Returns a corpus of encoded rows, which lie in a matrix of bytes. */
    public static CorpusView of(MatrixView bytes, EncodedRows encoded) {
        return new CorpusView(Corpus.of(encoded), bytes, null, null, null);
    }

    /** Returns this corpus's candidates and norms over the rows of another. */
    public CorpusView over(CorpusView rows) {
        return new CorpusView(corpus.over(rows.corpus), rows.matrix, norms, null, null);
    }

    public CorpusView withNorms(MemoryView norms) {
        Arguments.agree("norms", Views.length(norms), "elements", "the matrix", Views.rows(matrix), "rows");
        return new CorpusView(
                corpus.withNorms(Views.memory(norms), Views.offset(norms)), matrix, norms, prefilter, rescoring);
    }

    public CorpusView withIds(int[] ids, int count) {
        Objects.checkFromIndexSize(0, count, ids.length);
        return new CorpusView(corpus.withIds(ids, count), matrix, norms, prefilter, rescoring);
    }

    public CorpusView withFilter(BitSet filter) {
        return new CorpusView(
                corpus.withFilter(Objects.requireNonNull(filter, "filter")), matrix, norms, prefilter, rescoring);
    }

    public CorpusView withPrefilter(Prefilter prefilter) {
        return new CorpusView(corpus, matrix, norms, prefilter, null);
    }

    public CorpusView withRescoring(MatrixView rows, int count) {
        if (corpus.encoded() == null) {
            throw new IllegalArgumentException(
                    "the corpus is not encoded, so its scores are those of the full rows already");
        } else if (count < 1) {
            throw new IllegalArgumentException("count is " + count + " but must be at least 1");
        }
        Arguments.contiguousRows("rows", rows);
        Arguments.agree("the matrix", Views.rows(rows), "rows", "the corpus", corpus.rows(), "rows");
        Arguments.agree("the matrix", Views.cols(rows), "columns", "the corpus", corpus.cols(), "columns");
        return new CorpusView(corpus, matrix, norms, null, new Rescoring(rows, count));
    }
}
