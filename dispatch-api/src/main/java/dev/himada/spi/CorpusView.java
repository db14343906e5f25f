package dev.himada.spi;

import dev.himada.spi.encoding.Prefilter;
import dev.himada.spi.memory.Corpus;
import dev.himada.spi.memory.EncodedRows;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The state of a public corpus, kept out of the API. {@link Spans} reads it. */
public abstract class CorpusView {

    /** The full rows against which the best {@code count} of an encoded corpus are scored again. */
    public record Rescoring(Grid rows, int count) {}

    final Corpus corpus;
    final Grid rows;
    final @Nullable Span norms;
    final @Nullable Prefilter prefilter;
    final @Nullable Rescoring rescoring;

    protected CorpusView(Grid rows, boolean bytes) {
        this(Spans.corpus(rows, bytes), rows, null, null, null);
        Arguments.contiguousRows("rows", rows);
    }

    /** Makes a corpus of encoded rows, which lie in a matrix of bytes. It has the candidates of another, if one is given. */
    protected CorpusView(@Nullable CorpusView from, Grid bytes, EncodedRows encoded) {
        this(
                from == null ? Corpus.of(encoded) : from.corpus.over(Corpus.of(encoded)),
                bytes,
                from == null ? null : from.norms,
                null,
                null);
    }

    /** Copies a corpus, with other norms. */
    protected CorpusView(CorpusView from, Span norms) {
        this(from.corpus.withNorms(norms.memory, norms.offset), from.rows, norms, from.prefilter, from.rescoring);
        Arguments.agree("norms", norms.length, "elements", "the matrix", rows.rows, "rows");
    }

    /** Copies a corpus, with other candidates. */
    protected CorpusView(CorpusView from, int[] ids, int count) {
        this(from.corpus.withIds(ids, count), from.rows, from.norms, from.prefilter, from.rescoring);
        Objects.checkFromIndexSize(0, count, ids.length);
    }

    /** Copies a corpus, with another filter. */
    protected CorpusView(CorpusView from, BitSet filter) {
        this(
                from.corpus.withFilter(Objects.requireNonNull(filter, "filter")),
                from.rows,
                from.norms,
                from.prefilter,
                from.rescoring);
    }

    /** Copies a corpus, with a narrow copy of its rows. */
    protected CorpusView(CorpusView from, Prefilter prefilter) {
        this(from.corpus, from.rows, from.norms, prefilter, null);
    }

    /** Copies an encoded corpus, with its full rows. */
    protected CorpusView(CorpusView from, Rescoring rescoring) {
        this(from.corpus, from.rows, from.norms, null, rescoring);
        if (corpus.encoded() == null) {
            throw new IllegalArgumentException(
                    "the corpus is not encoded, so its scores are those of the full rows already");
        } else if (rescoring.count < 1) {
            throw new IllegalArgumentException("count is " + rescoring.count + " but must be at least 1");
        }
        Arguments.contiguousRows("rows", rescoring.rows);
        Arguments.agree("the matrix", rescoring.rows.rows, "rows", "the corpus", corpus.rows(), "rows");
        Arguments.agree("the matrix", rescoring.rows.cols, "columns", "the corpus", corpus.cols(), "columns");
    }

    private CorpusView(
            Corpus corpus,
            Grid rows,
            @Nullable Span norms,
            @Nullable Prefilter prefilter,
            @Nullable Rescoring rescoring) {
        this.corpus = corpus;
        this.rows = rows;
        this.norms = norms;
        this.prefilter = prefilter;
        this.rescoring = rescoring;
    }
}
