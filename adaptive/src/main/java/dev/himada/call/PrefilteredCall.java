package dev.himada.call;

import dev.himada.api.Storage;
import dev.himada.internal.Views;
import dev.himada.internal.encoding.Prefilter;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.FamiliesEncoded;
import dev.himada.ops.score.RowScores;
import dev.himada.ops.score.ScoreKernel;
import dev.himada.ops.topk.SearchPipeline;

/**
 * Dispatches a top-k through a prefilter, which takes two buckets. That of the prefilter's format chooses the scan and the threads,
 * and is credited with the call. That of a plain search chooses the exact scores, so that they have the same bits.
 */
public final class PrefilteredCall {
    private PrefilteredCall() {}

    /**
     * Does what {@link SearchPipeline#topPrefiltered} does, whose parameters follow the first two.
     *
     * @param table has the bucket of the prefilter's format
     * @param plain the kernel that {@code fullRows} comes from
     */
    public static int top(
            DispatchTable table,
            MeteredKernel<ScoreKernel> plain,
            Memory queries,
            long offset,
            long stride,
            int count,
            Corpus corpus,
            int k,
            int[] ids,
            Object scores,
            Prefilter prefilter,
            RowScores.Source fullRows,
            double floor) {
        EncodedRows codes = prefilter.rows();
        int cols = corpus.cols();
        int candidates = corpus.candidates();
        Storage storage = Views.storage(queries.traits | codes.memory().traits);
        var scan = table.selectSearch(FamiliesEncoded.score(codes.format()), storage, count, cols, candidates, k);
        // A bucket leaves its fallback only once its calls have taken long enough, and the plain one may get no others.
        long plainStart = plain.subject.fallback() ? plain.begin() : 0;
        long start = scan.begin();
        // Only the CPU has kernels for encoded rows.
        int found = ((SearchPipeline) scan.kernel)
                .topPrefiltered(queries, offset, stride, count, corpus, k, ids, scores, prefilter, fullRows, floor);
        scan.endSearch(start, count, cols, candidates, k);
        plain.endSearch(plainStart, count, cols, candidates, k);
        return found;
    }
}
