package dev.himada.call;

import dev.himada.api.Metric;
import dev.himada.ops.FamiliesEncoded;
import dev.himada.ops.score.ScoreFamily;
import dev.himada.ops.score.Scorer;
import dev.himada.spi.Arguments;
import dev.himada.spi.CorpusView;
import dev.himada.spi.Family;
import dev.himada.spi.Grid;
import dev.himada.spi.Span;
import dev.himada.spi.Spans;
import dev.himada.spi.memory.Corpus;
import dev.himada.spi.memory.Element;
import dev.himada.spi.memory.EncodedRows;
import dev.himada.spi.memory.RowFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks and dispatches bulk scoring and top-k. The queries are a matrix, or a vector that stands for one row. */
public final class ScoringCalls {
    private final DispatchTable table;

    public ScoringCalls(DispatchTable table) {
        this.table = table;
    }

    public void score(ScoreFamily family, Span queries, CorpusView view, Span scores) {
        check(queries, view);
        score(family(family, view), family.operation(), queries, family.element(), view, scores);
    }

    public void hamming(Span query, CorpusView view, Span distances) {
        checkBits(query, view);
        score(FamiliesEncoded.HAMMING, Metric.SQUARED_DISTANCE, query, Element.I8, view, distances);
    }

    private void score(
            Family<Scorer> family, Metric metric, Span queries, Element queryType, CorpusView view, Span scores) {
        Corpus corpus = Spans.corpus(view);
        Element element = family.element();
        Arguments.agree("scores", rows(scores), "rows", "queries", rows(queries), "rows");
        Arguments.agree(
                "scores", cols("scores", scores), "elements a query", "the corpus", corpus.candidates(), "candidates");
        Arguments.writable("scores", scores);
        Arguments.disjoint("scores", scores, element, "the queries", queries, queryType);
        Arguments.disjoint(
                "scores", scores, element, "the corpus", Spans.matrix(view), corpus.bytes() ? Element.I8 : element);
        Span norms = Spans.norms(view);
        if (norms != null) {
            Arguments.disjoint("scores", scores, "the norms", norms, element);
        }
        var selection = select(family, queries, view);
        long start = selection.begin();
        selection
                .kernel
                .by(metric)
                .score(
                        Spans.memory(queries),
                        Spans.offset(queries),
                        stride(queries),
                        rows(queries),
                        corpus,
                        Spans.memory(scores),
                        Spans.offset(scores),
                        stride(scores));
        selection.end(start, rows(queries), corpus.cols(), corpus.candidates());
    }

    public void scoreListed(
            ScoreFamily family, Span query, CorpusView view, int[] ids, int count, Object scores, int scoresLength) {
        Corpus corpus = Spans.corpus(view);
        if (corpus.ids() != null) {
            throw new IllegalArgumentException(
                    "the corpus has ids of its own, but this call takes the ids of its rows");
        }
        Arguments.agree("a query", Spans.length(query), "elements", "a row of the corpus", corpus.cols(), "elements");
        Objects.checkFromIndexSize(0, count, ids.length);
        Objects.checkFromIndexSize(0, count, scoresLength);
        checkIds(ids, count, corpus);
        checkDistinct(scores, count, query, corpus);
        var selection =
                table.select(family(family, view), Spans.storage(query, Spans.matrix(view)), 1, corpus.cols(), count);
        long start = selection.begin();
        selection
                .kernel
                .by(family.operation())
                .scoreListed(family.element(), Spans.memory(query), Spans.offset(query), corpus, ids, count, scores);
        selection.end(start, 1, corpus.cols(), count);
    }

    private static void checkDistinct(Object scores, int length, Span queries, Corpus corpus) {
        Arguments.distinct("scores", scores, "the queries", Spans.memory(queries).array, length);
        Arguments.distinct("scores", scores, "the corpus", corpus.memory().array, length);
        Arguments.distinct("scores", scores, "the norms", corpus.norms() == null ? null : corpus.norms().array, length);
    }

    private static void checkIds(int @Nullable [] ids, int count, Corpus corpus) {
        for (int i = 0; ids != null && i < count; i++) {
            if (ids[i] < 0 || ids[i] >= corpus.rows()) {
                throw new IndexOutOfBoundsException(
                        "ids[" + i + "] is " + ids[i] + " but the corpus has " + corpus.rows() + " rows");
            }
        }
    }

    public int top(
            ScoreFamily family, Span queries, CorpusView view, int k, int[] ids, Object scores, int scoresLength) {
        check(queries, view);
        checkTop(queries, view, k, ids, scores, scoresLength);
        if (Spans.rescoring(view) != null || Spans.prefilter(view) != null) {
            int found = TwoStageTopK.run(table, family.operation(), queries, view, k, ids, (float[]) scores);
            if (found >= 0) {
                return found;
            }
        }
        return top(family(family, view), family.operation(), queries, view, k, ids, scores);
    }

    public int topHamming(Span query, CorpusView view, int[] ids, float[] distances) {
        checkBits(query, view);
        checkTop(query, view, ids.length, ids, distances, distances.length);
        return top(FamiliesEncoded.HAMMING, Metric.SQUARED_DISTANCE, query, view, ids.length, ids, distances);
    }

    private static void checkTop(Span queries, CorpusView view, int k, int[] ids, Object scores, int scoresLength) {
        Corpus corpus = Spans.corpus(view);
        Arguments.shape("ids", ids.length, rows(queries), k);
        if (queries instanceof Grid) {
            Arguments.shape("scores", scoresLength, rows(queries), k);
        } else {
            Arguments.sameLength("ids", ids.length, "scores", scoresLength);
        }
        Arguments.distinct("ids", ids, "the corpus's ids", corpus.ids(), ids.length);
        checkDistinct(scores, scoresLength, queries, corpus);
        CorpusView.Rescoring rescoring = Spans.rescoring(view);
        if (rescoring != null) {
            Arguments.distinct("scores", scores, "the full rows", Spans.memory(rescoring.rows()).array, scoresLength);
        }
    }

    private int top(
            Family<Scorer> family, Metric metric, Span queries, CorpusView view, int k, int[] ids, Object scores) {
        Corpus corpus = Spans.corpus(view);
        var selection = select(family, queries, view);
        long start = selection.begin();
        int found = selection
                .kernel
                .by(metric)
                .top(
                        Spans.memory(queries),
                        Spans.offset(queries),
                        stride(queries),
                        rows(queries),
                        corpus,
                        k,
                        ids,
                        scores);
        selection.end(start, rows(queries), corpus.cols(), corpus.candidates());
        return found;
    }

    private static void check(Span queries, CorpusView view) {
        Corpus corpus = Spans.corpus(view);
        Arguments.agree(
                "a query", cols("queries", queries), "elements", "a row of the corpus", corpus.cols(), "elements");
        checkIds(corpus.ids(), corpus.candidates(), corpus);
    }

    private static void checkBits(Span query, CorpusView view) {
        Corpus corpus = Spans.corpus(view);
        EncodedRows encoded = corpus.encoded();
        if (encoded == null || encoded.format() != RowFormat.BINARY) {
            throw new IllegalArgumentException("the Hamming distance needs a corpus of bits, but this one holds "
                    + (encoded == null ? "full rows" : encoded.format()));
        }
        Arguments.agree("the query", Spans.length(query), "bytes", "a row of the corpus", encoded.stride(), "bytes");
        checkIds(corpus.ids(), corpus.candidates(), corpus);
    }

    private static Family<Scorer> family(ScoreFamily plain, CorpusView view) {
        EncodedRows encoded = Spans.corpus(view).encoded();
        return encoded == null ? plain : FamiliesEncoded.score(encoded.format());
    }

    private Selection<Scorer> select(Family<Scorer> family, Span queries, CorpusView view) {
        Corpus corpus = Spans.corpus(view);
        return table.select(
                family, Spans.storage(queries, Spans.matrix(view)), rows(queries), corpus.cols(), corpus.candidates());
    }

    static int rows(Span span) {
        return span instanceof Grid grid ? Spans.rows(grid) : 1;
    }

    private static long cols(String name, Span span) {
        if (span instanceof Grid grid) {
            Arguments.contiguousRows(name, grid);
            return Spans.cols(grid);
        }
        return Spans.length(span);
    }

    static long stride(Span span) {
        return span instanceof Grid grid ? Spans.rowStride(grid) : Spans.length(span);
    }
}
