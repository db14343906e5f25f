package dev.himada.call;

import dev.himada.api.MatrixView;
import dev.himada.api.MemoryView;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.internal.Arguments;
import dev.himada.internal.CorpusView;
import dev.himada.internal.Family;
import dev.himada.internal.Views;
import dev.himada.internal.encoding.Prefilter;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.RowFormat;
import dev.himada.ops.FamiliesEncoded;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.score.RowScores;
import dev.himada.ops.score.ScoreKernel;
import dev.himada.ops.score.SearchRequest;
import dev.himada.ops.topk.Rescoring;
import dev.himada.ops.topk.ScoreFamily;
import dev.himada.ops.topk.SearchPipeline;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks and dispatches bulk scoring and top-k. The queries are a matrix, or a vector that stands for one row. */
public final class ScoringCalls {
    private final DispatchTable table;

    public ScoringCalls(DispatchTable table) {
        this.table = table;
    }

    public void score(ScoreFamily family, MemoryView queries, CorpusView view, MemoryView scores) {
        check(queries, view);
        score(family(family, view), family.operation(), queries, family.element(), view, scores);
    }

    public void hamming(MemoryView query, CorpusView view, MemoryView distances) {
        score(FamiliesEncoded.HAMMING, Metric.SQUARED_DISTANCE, query, Element.I8, signs(query, view), distances);
    }

    private void score(
            Family<ScoreKernel> family,
            Metric metric,
            MemoryView queries,
            Element queryType,
            CorpusView view,
            MemoryView scores) {
        Corpus corpus = view.corpus();
        Element element = family.element();
        Arguments.agree("scores", rows(scores), "rows", "queries", rows(queries), "rows");
        Arguments.agree(
                "scores", cols("scores", scores), "elements a query", "the corpus", corpus.candidates(), "candidates");
        Arguments.writable("scores", scores);
        Arguments.disjoint("scores", scores, element, "the queries", queries, queryType);
        Arguments.disjoint("scores", scores, element, "the corpus", view.matrix(), corpus.rowType(element));
        MemoryView norms = view.norms();
        if (norms != null) {
            Arguments.disjoint("scores", scores, "the norms", norms, element);
        }
        run(
                select(family, queries, corpus, 0),
                request(metric, queries, corpus).scoreAll(Views.memory(scores), Views.offset(scores), stride(scores)));
    }

    public void scoreListed(
            ScoreFamily family,
            MemoryView query,
            CorpusView view,
            int[] ids,
            int count,
            Object scores,
            int scoresLength) {
        Corpus corpus = view.corpus();
        if (corpus.ids() != null) {
            throw new IllegalArgumentException(
                    "the corpus has ids of its own, but this call takes the ids of its rows");
        }
        Arguments.agree("a query", Views.length(query), "elements", "a row of the corpus", corpus.cols(), "elements");
        Objects.checkFromIndexSize(0, count, ids.length);
        Objects.checkFromIndexSize(0, count, scoresLength);
        checkIds(ids, count, corpus);
        checkDistinct(scores, count, query, corpus);
        var metered = table.select(family(family, view), Views.storage(query, view.matrix()), 1, corpus.cols(), count);
        long start = metered.begin();
        metered.kernel.scoreListed(
                family.element(),
                family.operation(),
                Views.memory(query),
                Views.offset(query),
                corpus,
                ids,
                count,
                scores);
        metered.end(start, 1, corpus.cols(), count);
    }

    private static void checkDistinct(Object scores, int length, MemoryView queries, Corpus corpus) {
        Arguments.distinct("scores", scores, "the queries", Views.memory(queries).array, length);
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
            ScoreFamily family,
            MemoryView queries,
            CorpusView view,
            int k,
            int[] ids,
            Object scores,
            int scoresLength) {
        check(queries, view);
        checkTop(queries, view, k, ids, scores, scoresLength);
        Corpus corpus = view.corpus();
        Metric metric = family.operation();
        CorpusView.Rescoring rescoring = view.rescoring();
        if (rescoring != null && k > 0 && corpus.candidates() > 0) {
            return topRescored(
                    family,
                    queries,
                    view,
                    rescoring,
                    request(metric, queries, corpus).select(k, ids, scores));
        }
        var metered = select(family(family, view), queries, corpus, k);
        SearchRequest request = request(metric, queries, corpus).select(k, ids, scores);
        Prefilter prefilter = view.prefilter();
        return prefilter != null && metered.kernel instanceof SearchPipeline plain
                ? topPrefiltered(table, metered, prefilter, plain.exactScores(metric), request)
                : run(metered, request);
    }

    /**
     * Runs a top-k in the bucket of a prefilter, which chooses the bounds and the threads.
     *
     * @param table has that bucket
     * @param plain the choice of the same search without a prefilter
     * @param prefilter stands for the request's corpus
     * @param exact the scores of {@code plain}, so that the results have its bits
     * @param request is given back
     */
    public static int topPrefiltered(
            DispatchTable table,
            MeteredKernel<ScoreKernel> plain,
            Prefilter prefilter,
            RowScores.Source exact,
            SearchRequest request) {
        request.prefilter = prefilter;
        var metered = table.selectSearch(
                FamiliesEncoded.prefilter(prefilter.rows().format()),
                plain.subject.storage(),
                request.count,
                request.corpus.cols(),
                request.corpus.candidates(),
                request.k);
        return topWithScoresOf(plain, exact, metered, request);
    }

    /** Runs a top-k in one bucket, with the exact scores of another's choice. */
    public static int topWithScoresOf(
            MeteredKernel<ScoreKernel> plain,
            RowScores.Source exact,
            MeteredKernel<ScoreKernel> metered,
            SearchRequest request) {
        int count = request.count;
        int cols = request.corpus.cols();
        int candidates = request.corpus.candidates();
        int k = request.k;
        request.exact = exact;
        // A bucket leaves its fallback only once its calls have taken long enough, and the plain one may get no others.
        long start = plain.subject.fallback() ? plain.begin() : 0;
        int found = run(metered, request);
        plain.endSearch(start, count, cols, candidates, k);
        return found;
    }

    private int topRescored(
            ScoreFamily family,
            MemoryView queries,
            CorpusView view,
            CorpusView.Rescoring rescoring,
            SearchRequest request) {
        Corpus encoded = view.corpus();
        Corpus full = encoded.over(Views.corpus(rescoring.rows(), false));
        int listed = Math.min(Math.max(request.k, rescoring.count()), encoded.candidates());
        var metered = select(family(family, view), queries, encoded, listed);
        Rescoring search = new Rescoring(
                metered.kernel,
                select(FamiliesF32.score(request.metric, false), queries, full, request.k).kernel,
                full.withIds(null, full.rows()).withFilter(null),
                listed);
        long start = metered.begin();
        int found = request.runOn(search);
        metered.endSearch(start, rows(queries), encoded.cols(), encoded.candidates(), listed);
        return found;
    }

    public int topHamming(MemoryView query, CorpusView view, int[] ids, float[] distances) {
        Corpus signs = signs(query, view).corpus();
        checkTop(query, view, ids.length, ids, distances, distances.length);
        var metered = select(FamiliesEncoded.HAMMING, query, signs, ids.length);
        return run(metered, request(Metric.SQUARED_DISTANCE, query, signs).select(ids.length, ids, distances));
    }

    private static void checkTop(
            MemoryView queries, CorpusView view, int k, int[] ids, Object scores, int scoresLength) {
        Corpus corpus = view.corpus();
        Arguments.shape("ids", ids.length, rows(queries), k);
        if (queries instanceof MatrixView) {
            Arguments.shape("scores", scoresLength, rows(queries), k);
        } else {
            Arguments.sameLength("ids", ids.length, "scores", scoresLength);
        }
        Arguments.distinct("ids", ids, "the corpus's ids", corpus.ids(), ids.length);
        checkDistinct(scores, scoresLength, queries, corpus);
        CorpusView.Rescoring rescoring = view.rescoring();
        if (rescoring != null) {
            Arguments.distinct("scores", scores, "the full rows", Views.memory(rescoring.rows()).array, scoresLength);
        }
    }

    private static SearchRequest request(Metric metric, MemoryView queries, Corpus corpus) {
        return SearchRequest.of(
                metric, Views.memory(queries), Views.offset(queries), stride(queries), rows(queries), corpus);
    }

    private static int run(MeteredKernel<ScoreKernel> metered, SearchRequest request) {
        int count = request.count;
        int k = request.k;
        Corpus corpus = request.corpus;
        request.misfits = metered.misfits;
        long start = metered.begin();
        int found = request.runOn(metered.kernel);
        metered.endSearch(start, count, corpus.cols(), corpus.candidates(), k);
        return found;
    }

    private static void check(MemoryView queries, CorpusView view) {
        Corpus corpus = view.corpus();
        Arguments.agree(
                "a query", cols("queries", queries), "elements", "a row of the corpus", corpus.cols(), "elements");
        checkIds(corpus.ids(), corpus.candidates(), corpus);
    }

    /** Checks a query of bits, and returns the corpus of the bits that it is to be compared with. */
    private static CorpusView signs(MemoryView query, CorpusView view) {
        Corpus corpus = view.corpus();
        EncodedRows encoded = corpus.encoded();
        if (encoded == null || encoded.format() != RowFormat.BINARY) {
            throw new IllegalArgumentException("the Hamming distance needs a corpus of bits, but this one holds "
                    + (encoded == null ? "full rows" : encoded.format()));
        }
        Arguments.agree("the query", Views.length(query), "bytes", "a row of the corpus", encoded.stride(), "bytes");
        checkIds(corpus.ids(), corpus.candidates(), corpus);
        EncodedRows signs =
                encoded.centring() == null ? null : encoded.centring().signs();
        return signs == null ? view : view.over(CorpusView.of(view.matrix(), signs));
    }

    private static Family<ScoreKernel> family(ScoreFamily plain, CorpusView view) {
        EncodedRows encoded = view.corpus().encoded();
        return encoded == null ? plain : FamiliesEncoded.score(encoded.format());
    }

    private MeteredKernel<ScoreKernel> select(Family<ScoreKernel> family, MemoryView queries, Corpus corpus, int k) {
        Storage storage = Views.storage(Views.memory(queries).traits | corpus.memory().traits);
        return table.selectSearch(family, storage, rows(queries), corpus.cols(), corpus.candidates(), k);
    }

    private static int rows(MemoryView view) {
        return view instanceof MatrixView matrix ? Views.rows(matrix) : 1;
    }

    private static long cols(String name, MemoryView view) {
        if (view instanceof MatrixView matrix) {
            Arguments.contiguousRows(name, matrix);
            return Views.cols(matrix);
        }
        return Views.length(view);
    }

    private static long stride(MemoryView view) {
        return view instanceof MatrixView matrix ? Views.rowStride(matrix) : Views.length(view);
    }
}
