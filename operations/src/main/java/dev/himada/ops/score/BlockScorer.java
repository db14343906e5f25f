package dev.himada.ops.score;

import dev.himada.spi.memory.Corpus;
import dev.himada.spi.memory.Memory;
import dev.himada.spi.parallel.ParallelCall;
import dev.himada.spi.parallel.Partitioning;
import dev.himada.spi.parallel.ScratchPool;
import dev.himada.spi.parallel.Workers;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Bulk scoring and top-k, on as many threads as the pool has. Many queries are shared out whole. A few share out the
 * candidates instead, and the threads' heaps are merged.
 */
final class BlockScorer implements Scorer {
    private static final ScratchPool<ScorePass> PASSES = ScratchPool.shared(ScorePass::new, null);

    private final Scoring scoring;
    private final Workers workers;
    private final ScratchPool<Call> calls = new ScratchPool<>(Call::new);

    BlockScorer(Scoring scoring, Workers workers) {
        this.scoring = scoring;
        this.workers = workers;
    }

    @Override
    public void score(
            Memory queries,
            long offset,
            long stride,
            int count,
            Corpus corpus,
            Memory out,
            long outOffset,
            long outStride) {
        Call call = calls.take();
        call.outStride = outStride;
        call.runAll(queries, offset, stride, count, corpus, out, outOffset);
        calls.give(call);
    }

    @Override
    public int top(
            Memory queries, long offset, long stride, int count, Corpus corpus, int k, int[] ids, Object scores) {
        if (k == 0) {
            return 0;
        }
        Call call = calls.take();
        call.outStride = k;
        call.ids = ids;
        call.found = 0;
        call.runAll(queries, offset, stride, count, corpus, scores, 0);
        int found = call.found;
        call.ids = null;
        calls.give(call);
        return found;
    }

    private static void recycle(ScorePass pass) {
        pass.dropLargeHeaps();
        PASSES.give(pass);
    }

    private final class Call extends ParallelCall {
        long outStride;

        /** Where the ids go, or null when every score is wanted. */
        int @Nullable [] ids;

        int found;
        private long stride;
        private int queryCount;
        private boolean byQuery;
        private final @Nullable ScorePass[] unmerged = new ScorePass[Partitioning.PER_THREAD * workers.threads()];

        void runAll(
                Memory queries,
                long offset,
                long queryStride,
                int count,
                Corpus corpus,
                Object output,
                long outputOffset) {
            if (count == 0 || corpus.candidates() == 0) {
                return;
            }
            operands(queries, offset, corpus, 0, output, outputOffset);
            stride = queryStride;
            queryCount = count;
            boolean confined = Partitioning.confined(corpus.memory(), corpus.norms(), null);
            byQuery =
                    workers.threads() == 1 || count > Math.min(ScorePass.GROUP, ScoreBlock.QUERIES * workers.threads());
            if (byQuery) {
                share(
                        workers,
                        count,
                        Math.ceilDiv(count, (long) workers.threads() * ScoreBlock.QUERIES) * ScoreBlock.QUERIES,
                        confined);
                return;
            }
            int parts = share(
                    workers,
                    corpus.candidates(),
                    Partitioning.size(corpus.candidates(), corpus.cols(), 8, workers),
                    confined);
            if (ids != null) {
                ScorePass merged = Objects.requireNonNull(unmerged[0]);
                for (int part = 1; part < parts; part++) {
                    ScorePass other = Objects.requireNonNull(unmerged[part]);
                    for (int q = 0; q < count; q++) {
                        merged.heap(q).offerAll(other.heap(q));
                    }
                    recycle(other);
                }
                drain(merged, 0, count, ids, output);
                recycle(merged);
                Arrays.fill(unmerged, null);
            }
        }

        @Override
        protected void run(int part, long first, long count) {
            ScorePass pass = PASSES.take();
            if (byQuery) {
                for (long group = first; group < first + count; group += ScorePass.GROUP) {
                    int some = (int) Math.min(first + count - group, ScorePass.GROUP);
                    sweep(pass, group, some, 0, ((Corpus) b).candidates());
                    if (ids != null) {
                        drain(pass, group, some, ids, out);
                    }
                }
            } else {
                sweep(pass, 0, queryCount, (int) first, (int) (first + count));
            }
            if (byQuery || ids == null) {
                recycle(pass);
            } else {
                unmerged[part] = pass;
            }
        }

        private void sweep(ScorePass pass, long query, int count, int from, int to) {
            Corpus corpus = (Corpus) b;
            pass.sweep(
                    scoring,
                    (Memory) a,
                    aOffset + query * stride,
                    stride,
                    count,
                    corpus,
                    from,
                    to,
                    ids == null ? (Memory) out : null,
                    outOffset + query * outStride,
                    outStride,
                    (int) Math.min(outStride, corpus.candidates()));
        }

        private void drain(ScorePass pass, long query, int count, int[] idsOut, Object scores) {
            for (int q = 0; q < count; q++) {
                found = pass.heap(q)
                        .drain(scoring.element(), scoring.sign(), idsOut, scores, (int) ((query + q) * outStride));
            }
        }
    }
}
