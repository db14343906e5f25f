package dev.himada.ops.topk;

import static dev.himada.ops.score.RowScores.GROUP_QUERIES;
import static dev.himada.ops.score.RowScores.MOST_QUERIES;

import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.RowScores;
import dev.himada.ops.score.SearchRequest;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One thread's run of the stages, for a group of queries over a range of candidates. Only this class calls a stage. */
final class Sweep {
    private static final ScratchPool<Sweep> POOL = ScratchPool.shared(Sweep::new, null);

    /** The most places, of 12 bytes each, that the selectors and lists of an idle sweep may have together. */
    private static final int KEPT_PLACES = 1 << 17;

    /** A long range is cut into 2 to this power of sections. */
    private static final int SECTION_BITS = 4;

    private static final int LEAST_SECTION = 512;

    /** After a group for which bounds did not pay, their fallback takes this many. */
    private static final int RESTING_GROUPS = 31;

    /** A large k has its threshold guessed, from a sample of one row in so many, or from less if that has so many of the results. */
    private static final int ROWS_PER_SAMPLED = 32;

    private static final int MOST_SAMPLED_RESULTS = 192;

    /** A guess is too high about once in ten thousand times. */
    private static final double DEVIATIONS = 4;

    final BestRows best = new BestRows();
    private final RowBlock block = new RowBlock();

    /** Made for the first search that has bounds. */
    private @Nullable Shortlists shortlists;

    private long places;

    private final double[] guesses = new double[MOST_QUERIES];
    private boolean guessed;

    /** The group is this many of the request's queries, from the first. */
    private int first;

    private int count;

    static Sweep take() {
        return POOL.take();
    }

    /** Returns this to the pool, unless it has grown too large to keep. */
    void give() {
        if (places + (shortlists == null ? 0 : shortlists.places) <= KEPT_PLACES) {
            POOL.give(this);
        }
    }

    /** Takes a range of a request's queries over all candidates, a group at a time. */
    static void queries(SearchRequest request, Bounds.@Nullable Source source, int from, int to) {
        Sweep sweep = take();
        int size = groupQueries(request, source);
        Bounds.Source bounds = source;
        int resting = 0;
        for (long group = from; group < to; group += size) {
            int count = (int) Math.min(to - group, size);
            if (resting-- > 0) {
                request.unbounded += (long) count * request.corpus.candidates();
            } else {
                bounds = source;
            }
            sweep.begin(request, bounds, (int) group, count);
            if (!sweep.run(request, bounds, 0, request.corpus.candidates())) {
                bounds = Objects.requireNonNull(applicable(request, bounds, count, request.corpus.candidates()))
                        .fallback();
                resting = RESTING_GROUPS;
            }
            if (request.k > 0) {
                sweep.drain(request);
            }
        }
        sweep.give();
    }

    /** Returns the first of some bounds and their fallbacks that applies to a group of queries on some of the rows, if any does. */
    static Bounds.@Nullable Source applicable(
            SearchRequest request, Bounds.@Nullable Source source, int queries, long rows) {
        if (request.k == 0 || source == null) {
            return null;
        }
        return source.applies(request, queries, rows) ? source : applicable(request, source.fallback(), queries, rows);
    }

    /** Returns how many of a request's queries make a group. */
    static int groupQueries(SearchRequest request, Bounds.@Nullable Source source) {
        Bounds.Source bounds = applicable(request, source, request.count, request.corpus.candidates());
        return bounds == null ? GROUP_QUERIES : bounds.groupQueries(request);
    }

    /** Returns for how many queries a sweep can select k rows, and still be kept for the next search. */
    static int queriesToKeep(int k) {
        return KEPT_PLACES / (Shortlist.firstLimit(k) + 4 * k);
    }

    /** Turns to a group of queries, for which nothing has been selected yet. */
    void begin(SearchRequest request, Bounds.@Nullable Source source, int firstQuery, int queries) {
        first = firstQuery;
        count = queries;
        if (request.k > 0) {
            guessFloors(request);
            restart(request);
        }
        if (applicable(request, source, count, request.corpus.candidates()) != null) {
            if (shortlists == null) {
                shortlists = new Shortlists();
            }
            shortlists.begin(request, count);
        }
    }

    /** Empties the selection, and gives each query its floor. */
    private void restart(SearchRequest request) {
        places += best.reset(request.metric, count, request.k);
        for (int q = 0; (guessed || request.floors != null) && q < count; q++) {
            best.setFloor(q, guessed && guesses[q] > floor(request, q) ? guesses[q] : floor(request, q));
        }
    }

    private double floor(SearchRequest request, int query) {
        return request.floors == null ? Double.NEGATIVE_INFINITY : request.floors[first + query];
    }

    /**
     * For a large k, a threshold that rises as the rows come lets in several times k of them. So a key that k rows very likely reach is
     * read off a sample, as Floyd and Rivest do for selection. {@link #drain} finds out whether they did.
     */
    private void guessFloors(SearchRequest request) {
        Corpus corpus = request.corpus;
        guessed = request.k > BestRows.LARGE_K && corpus.candidates() / 2 > request.k;
        if (!guessed) {
            return;
        }
        int expected = Math.min(MOST_SAMPLED_RESULTS, request.k / ROWS_PER_SAMPLED);
        int strata = (int) ((long) expected * corpus.candidates() / request.k);
        places += best.reset(request.metric, count, expected + (int) (DEVIATIONS * Math.sqrt(expected)));
        RowScores exact =
                request.exact.open(request.queries, request.offset(first), request.stride, count, corpus, block);
        for (int stratum = 0, rows = blockRows(request); stratum < strata; stratum += rows) {
            block.sample(corpus, strata, stratum, Math.min(stratum + rows, strata));
            select(request, exact, 0, count);
        }
        exact.close();
        for (int q = 0; q < count; q++) {
            guesses[q] = best.kthKey(q);
        }
    }

    /** Writes the scores of a range of candidates, or adds them to the selection. Returns false if the bounds did not pay. */
    boolean run(SearchRequest request, Bounds.@Nullable Source source, int from, int to) {
        RowScores exact = request.exact.open(
                request.queries, request.offset(first), request.stride, count, request.corpus, block);
        Bounds.Source bounds = applicable(request, source, count, to - from);
        boolean paid = true;
        if (request.k == 0) {
            scoreAll(request, exact, from, to);
        } else if (bounds != null) {
            paid = selectScreened(request, bounds, exact, from, to);
        } else {
            selectPlainly(request, exact, from, to);
        }
        exact.close();
        return paid;
    }

    /** Writes what has been selected for the group. If a guess was too high, the search is first made again without any. */
    void drain(SearchRequest request) {
        for (int q = 0; guessed && q < count; q++) {
            if (!best.filled(q) && guesses[q] > floor(request, q)) {
                guessed = false;
                restart(request);
                run(request, null, 0, request.corpus.candidates());
            }
        }
        int stride = (int) request.scoresStride;
        request.found = best.drain(request.exact.element(), request.ids, request.scores, first * stride, stride);
    }

    /** Scores one block of listed rows for one query. It needs no request, whose upkeep a call on a few rows would feel. */
    void scoreListed(
            RowScores.Source source, Memory query, long offset, Corpus corpus, int[] ids, int rows, Object out) {
        block.list(corpus, ids, 0, rows);
        RowScores exact = source.open(query, offset, 0, 1, corpus, block);
        exact.score(query, offset, 0, 0, 1, corpus, block);
        exact.close();
        block.copyScores(0, out, 0);
    }

    private void scoreAll(SearchRequest request, RowScores exact, int from, int to) {
        Element element = request.exact.element();
        Memory out = (Memory) request.scores;
        long start = request.scoresOffset + first * request.scoresStride;
        if (request.corpus.filter() != null) {
            request.fillWithNaN(element, first, first + count, from, to);
        }
        int rows = blockRows(request);
        for (int next = from; next < to; ) {
            next = block.gather(request.corpus, next, to, rows);
            for (int done = 0; block.size > 0 && done < count; done += RowBlock.QUERIES) {
                int some = score(request, exact, 0, done, count);
                for (int q = 0; q < some; q++) {
                    block.store(q, element, out, start + (done + q) * request.scoresStride, request.scoresStep);
                }
            }
        }
    }

    private void selectPlainly(SearchRequest request, RowScores exact, int from, int to) {
        int rows = blockRows(request);
        for (int turn = sections(from, to) - 1; turn >= 0; turn--) {
            int section = section(from, to, turn);
            for (int next = start(from, to, section), end = start(from, to, section + 1); next < end; ) {
                next = block.gather(request.corpus, next, end, rows);
                select(request, exact, 0, count);
            }
        }
    }

    /** Takes each block down the line. Bounds that stop paying give way to their fallback, and the last to the exact scores. */
    private boolean selectScreened(SearchRequest request, Bounds.Source source, RowScores exact, int from, int to) {
        Shortlists lists = Objects.requireNonNull(shortlists);
        Bounds.Source fallback = applicable(request, source.fallback(), count, to - from);
        Bounds bounds = source.open(request, first, count, lists.survivors);
        lists.judge(request, fallback != null);
        for (int q = 0; q < count; q++) {
            lists.reset(q);
        }
        raiseThresholds(lists);
        boolean gaveWay = false;
        long unbounded = 0;
        for (int turn = sections(from, to) - 1; turn >= 0; turn--) {
            int section = section(from, to, turn);
            for (int next = start(from, to, section), end = start(from, to, section + 1); next < end; ) {
                if (!lists.paying() && fallback != null && !gaveWay) {
                    bounds.close();
                    bounds = fallback.open(request, first, count, lists.survivors);
                    lists.judge(request, false);
                    gaveWay = true;
                }
                boolean bounded = lists.paying();
                next = block.gather(request.corpus, next, end, bounded ? bounds.blockRows() : blockRows(request));
                unbounded += gaveWay || !bounded ? block.size : 0;
                screen(request, bounded ? bounds : null, exact, lists);
            }
        }
        bounds.close();
        for (int q = 0; q < count; q++) {
            int left = lists.prune(q);
            selectLast(request, exact, lists, q, left > 2 * request.k ? selectLeaders(request, exact, lists, q) : left);
        }
        if (unbounded > 0) {
            request.unbounded += unbounded * count;
        }
        return !gaveWay && lists.paid();
    }

    /** Lists the block's survivors, or without bounds selects from all its rows. */
    private void screen(SearchRequest request, @Nullable Bounds bounds, RowScores exact, Shortlists lists) {
        Survivors survivors = lists.survivors;
        lists.dropCopies(block);
        lists.count(block.size, bounds != null);
        if (bounds == null) {
            select(request, exact, 0, count);
            if (lists.paying()) {
                raiseThresholds(lists);
            }
            return;
        }
        for (int query = block.size > 0 ? 0 : count; query < count; ) {
            survivors.size = 0;
            query = bounds.bound(request, block, query, survivors);
            for (int at = lists.add(request, 0); at < survivors.size; at = lists.add(request, at + 1)) {
                makeRoom(request, exact, lists, survivors.query(at));
            }
        }
    }

    /** Lets the thresholds profit from rows that were selected without going through the lists. */
    private void raiseThresholds(Shortlists lists) {
        for (int q = 0; q < count; q++) {
            lists.raise(q, best.kthKey(q));
        }
    }

    /** Frees half of a full list in the cheapest way that does: by pruning, scoring its leaders, lengthening it or scoring it all. */
    private void makeRoom(SearchRequest request, RowScores exact, Shortlists lists, int query) {
        Shortlist list = lists.of(query);
        int half = list.limit() / 2;
        if (lists.prune(query) > half && selectLeaders(request, exact, lists, query) > half && !lists.lengthen(query)) {
            selectLast(request, exact, lists, query, list.size());
        }
    }

    /** Scores the k listed rows with the best bounds, which sets a threshold near the final one. Returns how many rows are left. */
    private int selectLeaders(SearchRequest request, RowScores exact, Shortlists lists, int query) {
        lists.moveLeadersLast(query);
        selectLast(request, exact, lists, query, request.k);
        return lists.prune(query);
    }

    /** Moves the last rows of a query's list through the exact scores to the selection. */
    private void selectLast(SearchRequest request, RowScores exact, Shortlists lists, int query, int rows) {
        Shortlist list = lists.of(query);
        int most = blockRows(request);
        for (int at = list.size() - rows; at < list.size(); at += most) {
            block.list(request.corpus, list.ids(), at, Math.min(list.size() - at, most));
            select(request, exact, query, query + 1);
        }
        lists.scored(query, rows, best.kthKey(query));
    }

    /** Scores the block for a range of the group's queries, and offers its rows to them. */
    private void select(SearchRequest request, RowScores exact, int from, int to) {
        for (int done = from; block.size > 0 && done < to; done += RowBlock.QUERIES) {
            int some = score(request, exact, from, done, to);
            for (int q = 0; q < some; q++) {
                best.offer(done + q, block, q);
            }
        }
    }

    /** Scores the block for as many of the rest of a range of the group's queries as it has room for, and returns how many. */
    private int score(SearchRequest request, RowScores exact, int from, int next, int to) {
        int some = Math.min(to - next, RowBlock.QUERIES);
        block.beginPass((next - from) / RowBlock.QUERIES, Math.ceilDiv(to - from, RowBlock.QUERIES));
        exact.score(request.queries, request.offset(first), request.stride, next, some, request.corpus, block);
        return some;
    }

    private static int blockRows(SearchRequest request) {
        return RowBlock.cachedRows(request.exact.element(), request.corpus);
    }

    private static int sectionBits(int from, int to) {
        return to - from >= LEAST_SECTION << SECTION_BITS ? SECTION_BITS : 0;
    }

    private static int sections(int from, int to) {
        return 1 << sectionBits(from, to);
    }

    /**
     * In scores that rise with the row id, each row would displace another. The last section first, and the rest in bit-reversed
     * order, sets a high threshold early whichever way the scores run.
     */
    private static int section(int from, int to, int turn) {
        return Integer.reverse(turn) >>> -sectionBits(from, to);
    }

    private static int start(int from, int to, int section) {
        return from + (int) (((long) (to - from) * section) >> sectionBits(from, to));
    }
}
