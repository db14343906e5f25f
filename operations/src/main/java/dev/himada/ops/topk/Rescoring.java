package dev.himada.ops.topk;

import dev.himada.api.Metric;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.ScoreKernel;
import dev.himada.ops.score.SearchRequest;

/**
 * An approximate search. The best rows of an encoded corpus are listed, and then ranked by their full rows. No bound is involved, so
 * a row that is not listed is lost.
 *
 * @param estimates searches the encoded rows
 * @param exact scores the full rows
 * @param listed how many rows are listed for each query: at least 1, and no more than there are candidates
 */
public record Rescoring(ScoreKernel estimates, ScoreKernel exact, Corpus fullRows, int listed) implements ScoreKernel {
    /** The lists of many queries are made a few at a time, so that they have about this many places at most. */
    private static final int PLACES = 1 << 20;

    private static final int MOST_QUERIES = 256;

    /** Answers a request for the best rows of the encoded corpus. */
    @Override
    public void run(SearchRequest request) {
        Metric metric = request.metric;
        int count = request.count;
        int stride = (int) request.scoresStride;
        int batch = Math.min(count, Math.clamp(PLACES / listed, 1, MOST_QUERIES));
        int[] lists = new int[batch * listed];
        float[] listScores = new float[lists.length];
        int[] some = new int[Math.min(listed, RowBlock.cachedRows(Element.F32, fullRows))];
        BestRows best = new BestRows();

        for (int first = 0; first < count; first += batch) {
            int queryCount = Math.min(count - first, batch);
            int length = SearchRequest.of(
                            metric, request.queries, request.offset(first), request.stride, queryCount, request.corpus)
                    .select(listed, lists, listScores)
                    .runOn(estimates);
            for (int q = 0; q < queryCount; q++) {
                best.reset(metric, 1, request.k);
                for (int done = 0; done < length; done += some.length) {
                    int rows = Math.min(length - done, some.length);
                    System.arraycopy(lists, q * listed + done, some, 0, rows);
                    exact.scoreListed(
                            Element.F32,
                            metric,
                            request.queries,
                            request.offset(first + q),
                            fullRows,
                            some,
                            rows,
                            listScores);
                    for (int i = 0; i < rows; i++) {
                        best.offer(0, some[i], listScores[i]);
                    }
                }
                request.found = best.drain(Element.F32, request.ids, request.scores, (first + q) * stride, stride);
            }
        }
    }
}
