package dev.himada.ops.topk;

import static dev.himada.ops.score.RowScores.GROUP_QUERIES;

import dev.himada.internal.memory.Corpus;
import dev.himada.internal.parallel.Loop;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.SearchRequest;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Gives the work of one request to sweeps, on as many threads as it may use. Many queries are shared out whole. A few share out the
 * candidates instead, and the sweeps' selections are merged.
 */
@SuppressWarnings("NullAway") // The request is set for each call.
final class SearchThreads {
    /** Bounds leave k rows or more in each part, which costs little only if the part has this many times more. */
    private static final long SCREENED_ROWS_PER_RESULT = 256;

    private final Bounds.@Nullable Source bounds;
    private final Workers workers;
    private final Loop someQueries = this::sweepQueries;
    private final Loop someCandidates = this::sweepCandidates;

    /** The sweeps that hold a selection and are idle, each under the last part that it ran. */
    private final AtomicReferenceArray<@Nullable Sweep> unmerged;

    /** The group whose candidates are being shared out, and the candidates in each part. */
    private int firstQuery;

    private int queries;
    private int group;
    private long partSize;

    private SearchRequest request;

    SearchThreads(Bounds.@Nullable Source bounds, Workers workers) {
        this.bounds = bounds;
        this.workers = workers;
        this.unmerged = new AtomicReferenceArray<>(Workers.PARTS_PER_THREAD * workers.threads());
    }

    void run(SearchRequest search, int threads) {
        request = search;
        Corpus corpus = request.corpus;
        // A screen is fastest on whole groups of queries, so its threads share out the rows unless each gets several
        // groups.
        group = Sweep.groupQueries(request, bounds);
        int severalGroupsEach = group * threads * Workers.PARTS_PER_THREAD;
        if (request.count >= severalGroupsEach) {
            long size = Math.ceilDiv(request.count, (long) severalGroupsEach) * group;
            workers.run(request.count, size, size, someQueries);
        } else if (request.count > Math.min(GROUP_QUERIES, RowBlock.QUERIES * threads)
                && Sweep.applicable(request, bounds, request.count, corpus.candidates() / threads / 16) == null) {
            long size = Math.ceilDiv(request.count, (long) threads * RowBlock.QUERIES) * RowBlock.QUERIES;
            workers.run(request.count, size, size, someQueries);
        } else {
            shareCandidates(corpus.candidates());
        }
    }

    private void sweepQueries(long from, long to) {
        Sweep.queries(request, bounds, (int) from, (int) to);
    }

    private void shareCandidates(int candidates) {
        partSize = workers.partSize(candidates, request.corpus.cols(), 8);
        if (Sweep.applicable(request, bounds, request.count, candidates) != null) {
            long each = Math.ceilDiv(candidates, workers.threads());
            partSize = Math.max(partSize, Math.min(SCREENED_ROWS_PER_RESULT * request.k, each));
        }
        for (firstQuery = 0; firstQuery < request.count; firstQuery += queries) {
            queries = Math.min(request.count - firstQuery, group);
            workers.run(candidates, partSize, partSize, someCandidates);
            if (request.k > 0) {
                merge((int) Math.ceilDiv(candidates, partSize));
            }
        }
    }

    private void sweepCandidates(long from, long to) {
        int part = (int) (from / partSize);
        // A selection that goes on from the part before has a high threshold already.
        Sweep sweep = part == 0 ? null : takeUnmerged(part - 1);
        if (sweep == null) {
            sweep = Sweep.take();
            sweep.begin(request, bounds, firstQuery, queries);
        }
        sweep.run(request, bounds, (int) from, (int) to);
        if (request.k > 0) {
            unmerged.set(part, sweep);
        } else {
            sweep.give();
        }
    }

    private void merge(int parts) {
        Sweep merged = Objects.requireNonNull(takeUnmerged(parts - 1));
        for (int part = 0; part < parts - 1; part++) {
            Sweep other = takeUnmerged(part);
            if (other != null) {
                merged.best.offerAll(other.best);
                other.give();
            }
        }
        merged.drain(request);
        merged.give();
    }

    private @Nullable Sweep takeUnmerged(int part) {
        return unmerged.get(part) == null ? null : unmerged.getAndSet(part, null);
    }
}
