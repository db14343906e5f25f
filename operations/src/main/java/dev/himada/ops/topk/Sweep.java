package dev.himada.ops.topk;

import static dev.himada.ops.score.RowScores.GROUP_QUERIES;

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

    final BestRows best = new BestRows();
    private final RowBlock block = new RowBlock();

    /** Made for the first search that has bounds. */
    private @Nullable Shortlists shortlists;

    private long places;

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
        for (long group = from; group < to; group += GROUP_QUERIES) {
            sweep.begin(request, source, (int) group, (int) Math.min(to - group, GROUP_QUERIES));
            sweep.run(request, source, 0, request.corpus.candidates());
            if (request.k > 0) {
                sweep.drain(request);
            }
        }
        sweep.give();
    }

    /** Returns whether a group of queries is to be bounded on some of the rows. */
    static boolean screens(SearchRequest request, Bounds.@Nullable Source source, int queries, long rows) {
        return request.k > 0 && source != null && source.applies(request, queries, rows);
    }

    /** Turns to a group of queries, for which nothing has been selected yet. */
    void begin(SearchRequest request, Bounds.@Nullable Source source, int firstQuery, int queries) {
        first = firstQuery;
        count = queries;
        if (request.k > 0) {
            places += best.reset(request.metric, count, request.k);
        }
        if (screens(request, source, count, request.corpus.candidates())) {
            if (shortlists == null) {
                shortlists = new Shortlists();
            }
            shortlists.begin(request, count);
        }
    }

    /** Writes the scores of a range of candidates, or adds them to the selection. */
    void run(SearchRequest request, Bounds.@Nullable Source source, int from, int to) {
        RowScores exact = request.exact.open(
                request.queries, request.offset(first), request.stride, count, request.corpus, block);
        if (request.k == 0) {
            scoreAll(request, exact, from, to);
        } else if (screens(request, source, count, to - from)) {
            selectScreened(request, Objects.requireNonNull(source), exact, from, to);
        } else {
            selectPlainly(request, exact, from, to);
        }
        exact.close();
    }

    /** Writes what has been selected for the group. */
    void drain(SearchRequest request) {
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
                int some = score(request, exact, done, count);
                for (int q = 0; q < some; q++) {
                    block.store(q, element, out, start + (done + q) * request.scoresStride);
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

    private void selectScreened(SearchRequest request, Bounds.Source source, RowScores exact, int from, int to) {
        Shortlists lists = Objects.requireNonNull(shortlists);
        Bounds bounds = source.open(request, first, count, lists.survivors);
        for (int q = 0; q < count; q++) {
            lists.reset(q, request.floor);
        }
        raiseThresholds(lists);
        for (int turn = sections(from, to) - 1; turn >= 0; turn--) {
            int section = section(from, to, turn);
            screen(request, bounds, exact, lists, start(from, to, section), start(from, to, section + 1));
        }
        bounds.close();
        for (int q = 0; q < count; q++) {
            int left = lists.prune(q);
            selectLast(request, exact, lists, q, left > 2 * request.k ? selectLeaders(request, exact, lists, q) : left);
        }
    }

    /** Takes each block of a section down the line. While the bounds do not pay, blocks go straight to the exact scores. */
    private void screen(SearchRequest request, Bounds bounds, RowScores exact, Shortlists lists, int from, int to) {
        Survivors survivors = lists.survivors;
        for (int next = from; next < to; ) {
            boolean bounded = lists.paying();
            next = block.gather(request.corpus, next, to, bounded ? bounds.blockRows() : blockRows(request));
            lists.dropCopies(block);
            lists.count(block.size, bounded);
            if (!bounded) {
                select(request, exact, 0, count);
                if (lists.paying()) {
                    raiseThresholds(lists);
                }
            } else if (block.size > 0) {
                survivors.size = 0;
                bounds.bound(request, block, survivors);
                for (int at = lists.add(request, 0); at < survivors.size; at = lists.add(request, at + 1)) {
                    makeRoom(request, exact, lists, survivors.query(at));
                }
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
            int some = score(request, exact, done, to);
            for (int q = 0; q < some; q++) {
                best.offer(done + q, block, q);
            }
        }
    }

    /** Scores the block for as many of a range of the group's queries as it has room for, and returns how many. */
    private int score(SearchRequest request, RowScores exact, int from, int to) {
        int some = Math.min(to - from, RowBlock.QUERIES);
        exact.score(request.queries, request.offset(first), request.stride, from, some, request.corpus, block);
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
