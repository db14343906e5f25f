package dev.himada.ops.score;

import dev.himada.api.Metric;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.ParallelCall;
import dev.himada.internal.parallel.Partitioning;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.internal.parallel.Workers;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Bulk scoring and top-k, on as many threads as the pool has. Many queries are shared out whole. A few share out the
 * candidates instead, and the threads' selections are merged.
 */
final class BlockScorer implements Scorer {
    private static final ScratchPool<ScorePass> PASSES = ScratchPool.shared(ScorePass::new, ScorePass::free);

    /** A list of rows with up to this many elements is scored in one call of the tiles. */
    private static final int LISTED_ELEMENTS = 1 << 18;

    private final Scoring scoring;
    private final Workers workers;
    private final ScratchPool<Call> calls = new ScratchPool<>(Call::new);

    /** The scorers of the same rows by each metric, if they are encoded. */
    private final Scorer @Nullable [] siblings;

    BlockScorer(Scoring scoring, Workers workers, Scorer @Nullable [] siblings) {
        this.siblings = siblings;
        this.scoring = scoring;
        this.workers = workers;
    }

    @Override
    public Scorer by(Metric metric) {
        return siblings == null ? this : siblings[metric.ordinal()];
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

    @Override
    public void scoreListed(
            Element element, Memory query, long offset, Corpus corpus, int[] ids, int count, Object scores) {
        if (count == 0
                || count > ScoreBlock.ROWS
                || (long) count * corpus.cols() > LISTED_ELEMENTS
                || corpus.filter() != null) {
            Scorer.super.scoreListed(element, query, offset, corpus, ids, count, scores);
            return;
        }
        ScorePass pass = PASSES.take();
        pass.scoreListed(scoring, query, offset, corpus, ids, count, scores);
        PASSES.give(pass);
    }

    private static void recycle(ScorePass pass) {
        pass.release();
        PASSES.give(pass);
    }

    private final class Call extends ParallelCall {
        long outStride;

        /** Where the ids go, or null when every score is wanted. */
        int @Nullable [] ids;

        int found;
        private long stride;
        private int k;
        private int firstQuery;
        private int queryCount;
        private boolean byQuery;

        /** The passes that hold a selection and are idle, each under the last part that it swept. */
        private final AtomicReferenceArray<@Nullable ScorePass> unmerged =
                new AtomicReferenceArray<>(Partitioning.PER_THREAD * workers.threads());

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
            stride = queryStride;
            k = (int) Math.min(outStride, corpus.candidates());
            int threads = workers.threads();
            boolean confined = Partitioning.confined(corpus.memory(), corpus.norms(), null);
            byQuery = threads == 1 || sharesQueries(count, corpus, threads);
            if (byQuery) {
                operands(queries, offset, corpus, 0, output, outputOffset);
                long size = count >= ScorePass.GROUP * threads * Partitioning.PER_THREAD
                        ? Math.ceilDiv(count, (long) threads * Partitioning.PER_THREAD * ScorePass.GROUP)
                                * ScorePass.GROUP
                        : Math.ceilDiv(count, (long) threads * ScoreBlock.QUERIES) * ScoreBlock.QUERIES;
                share(workers, count, size, confined);
                return;
            }
            long size = Partitioning.size(corpus.candidates(), corpus.cols(), 8, workers);
            if (ids != null && count > ScoreBlock.QUERIES) {
                // A screen finds k rows in each part, which costs little only if the part has many more.
                size = Math.max(size, Math.min(256L * k, Math.ceilDiv(corpus.candidates(), threads)));
            }
            for (firstQuery = 0; firstQuery < count; firstQuery += queryCount) {
                queryCount = Math.min(count - firstQuery, ScorePass.GROUP);
                operands(queries, offset, corpus, 0, output, outputOffset);
                int parts = share(workers, corpus.candidates(), size, confined);
                if (ids != null) {
                    merge(parts, ids, output);
                }
            }
        }

        /** A screen is fastest on whole groups of queries, so its threads share out the rows unless each gets several groups. */
        private boolean sharesQueries(int count, Corpus corpus, int threads) {
            boolean screens = ids != null
                    && scoring.screen() != null
                    && Shortlists.pays(count, corpus.cols(), corpus.candidates() / threads / 16, k);
            return count
                    > (screens
                            ? ScorePass.GROUP * threads * Partitioning.PER_THREAD
                            : Math.min(ScorePass.GROUP, ScoreBlock.QUERIES * threads));
        }

        private void merge(int parts, int[] idsOut, Object scores) {
            ScorePass merged = Objects.requireNonNull(takeUnmerged(0, parts));
            for (int part = 0; part < parts; part++) {
                ScorePass other = takeUnmerged(part, part + 1);
                if (other == null) {
                    continue;
                }
                for (int q = 0; q < queryCount; q++) {
                    merged.selector(q).offerAll(other.selector(q));
                }
                recycle(other);
            }
            drain(merged, firstQuery, queryCount, idsOut, scores);
            recycle(merged);
        }

        /** Takes the pass that was left last in a range of parts, if there is one. */
        private @Nullable ScorePass takeUnmerged(int from, int to) {
            ScorePass pass = null;
            for (int part = to - 1; part >= from && pass == null; part--) {
                pass = unmerged.get(part) == null ? null : unmerged.getAndSet(part, null);
            }
            return pass;
        }

        @Override
        protected void run(int part, long first, long count) {
            // A selection that goes on from the part before has a high threshold already.
            ScorePass resumed = byQuery || ids == null ? null : takeUnmerged(Math.max(0, part - 1), part);
            ScorePass pass = resumed == null ? PASSES.take() : resumed;
            if (byQuery) {
                for (long group = first; group < first + count; group += ScorePass.GROUP) {
                    int some = (int) Math.min(first + count - group, ScorePass.GROUP);
                    sweep(pass, group, some, 0, ((Corpus) b).candidates(), false);
                    if (ids != null) {
                        drain(pass, group, some, ids, out);
                    }
                }
            } else {
                sweep(pass, firstQuery, queryCount, (int) first, (int) (first + count), resumed != null);
            }
            if (byQuery || ids == null) {
                recycle(pass);
            } else {
                unmerged.set(part, pass);
            }
        }

        private void sweep(ScorePass pass, long query, int count, int from, int to, boolean resumes) {
            pass.group.set(scoring, (Memory) a, aOffset + query * stride, stride, count, (Corpus) b);
            if (ids == null) {
                pass.score(from, to, (Memory) out, outOffset + query * outStride, outStride);
            } else {
                pass.select(from, to, k, resumes);
            }
        }

        private void drain(ScorePass pass, long query, int count, int[] idsOut, Object scores) {
            for (int q = 0; q < count; q++) {
                found = pass.selector(q)
                        .drain(scoring.element(), scoring.sign(), idsOut, scores, (int) ((query + q) * outStride));
            }
        }
    }
}
