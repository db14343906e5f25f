package dev.himada.spi;

import dev.himada.spi.memory.Corpus;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The state of a public corpus, kept out of the API. {@link Spans} reads it. */
public abstract class CorpusView {
    final Corpus corpus;
    final Grid rows;
    final @Nullable Span norms;

    protected CorpusView(Grid rows, boolean bytes) {
        this(rows, bytes, null, null, rows.rows, null);
        Arguments.contiguousRows("rows", rows);
    }

    /** Copies a corpus, with other norms. */
    protected CorpusView(CorpusView from, Span norms) {
        this(from.rows, from.corpus.bytes(), norms, from.corpus.ids(), from.corpus.candidates(), from.corpus.filter());
        Arguments.agree("norms", norms.length, "elements", "the matrix", rows.rows, "rows");
    }

    /** Copies a corpus, with other candidates. */
    protected CorpusView(CorpusView from, int[] ids, int count) {
        this(from.rows, from.corpus.bytes(), from.norms, ids, count, from.corpus.filter());
        Objects.checkFromIndexSize(0, count, ids.length);
    }

    /** Copies a corpus, with another filter. */
    protected CorpusView(CorpusView from, BitSet filter) {
        this(
                from.rows,
                from.corpus.bytes(),
                from.norms,
                from.corpus.ids(),
                from.corpus.candidates(),
                Objects.requireNonNull(filter, "filter"));
    }

    private CorpusView(
            Grid rows,
            boolean bytes,
            @Nullable Span norms,
            int @Nullable [] ids,
            int candidates,
            @Nullable BitSet filter) {
        this.rows = rows;
        this.norms = norms;
        this.corpus = new Corpus(
                rows.memory,
                rows.offset,
                rows.rowStride,
                rows.rows,
                rows.cols,
                bytes,
                norms == null ? null : norms.memory,
                norms == null ? 0 : norms.offset,
                ids,
                candidates,
                filter);
    }
}
