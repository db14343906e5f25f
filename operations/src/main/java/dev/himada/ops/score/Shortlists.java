package dev.himada.ops.score;

import dev.himada.api.Metric;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.search.SurplusRows;
import dev.himada.ops.search.TopKSelector;
import java.util.Arrays;

/**
 * The rows that a {@link Screen} has not ruled out, for each query of a group. The k-th best lower bound so far is a
 * threshold, so a row is only scored if it still reaches that at the end, or when a list overflows.
 */
final class Shortlists {
    /** With fewer queries, reading the rows takes longer than scoring them all. */
    private static final int LEAST_QUERIES = 6;

    private static final int LEAST_COLS = 8;
    private static final int MOST_COLS = 4096;
    private static final int MOST_K = 1024;

    /** Scoring one listed row costs several times its share of a tile, so most rows must be ruled out. */
    private static final int ROWS_PER_RESULT = 16;

    /** The multiply-adds in one call: about 50 µs. */
    private static final int PRODUCTS_PER_CALL = 3_000_000;

    private final ScreenBlock block = new ScreenBlock();
    private final SurplusRows surplus = new SurplusRows();
    private final ScorePass pass;
    private final Shortlist[] lists = new Shortlist[ScorePass.GROUP];
    private int room;
    private long screened;
    private long scored;

    /** Whether two rows have had the same bound, which suggests that they are equal. */
    private boolean tied;

    private static final class Shortlist {
        final TopKSelector lowerBounds = new TopKSelector();
        int[] ids = {};
        double[] upperBounds = {};
        int size;
    }

    Shortlists(ScorePass pass) {
        this.pass = pass;
        Arrays.setAll(lists, query -> new Shortlist());
    }

    /** Returns whether screening is expected to be faster than scoring every pair. */
    static boolean pays(int queries, int cols, long rows, int k) {
        return queries >= LEAST_QUERIES
                && cols >= LEAST_COLS
                && cols <= MOST_COLS
                && k <= MOST_K
                && rows >= (long) ROWS_PER_RESULT * k;
    }

    /** Returns how many rows one call may take. Every tile's height divides it. */
    static int rowsPerCall(int cols) {
        return Math.clamp(PRODUCTS_PER_CALL / ScorePass.GROUP / cols / 12 * 12L, 12, ScreenBlock.ROWS);
    }

    /** Empties the lists and packs the queries. Returns by how many places the lists grew. */
    long start(QueryGroup group, Screen screen, int k) {
        Corpus corpus = group.corpus;
        room = 4 * k + 64;
        screened = 0;
        scored = 0;
        tied = false;
        surplus.reset(k);
        long growth = 0;
        for (int q = 0; q < group.count; q++) {
            Shortlist list = lists[q];
            growth += list.lowerBounds.reset(k);
            list.size = 0;
            if (list.ids.length < room) {
                growth += room - list.ids.length;
                list.ids = new int[room];
                list.upperBounds = new double[room];
            }
            block.values[q] = Double.NEGATIVE_INFINITY;
        }
        block.metric = group.scoring.metric().ordinal();
        block.queries = group.count;
        block.flags = (corpus.bytes() ? ScreenBlock.BYTE_ROWS : 0)
                | (group.scoring.metric() == Metric.COSINE && corpus.norms() != null ? ScreenBlock.STORED_NORMS : 0)
                | (k == 1 ? ScreenBlock.BEST_ONLY : 0)
                | (corpus.candidates() <= 4 * ScorePass.GROUP ? ScreenBlock.FEW_ROWS : 0);
        block.reserve(group.scoring.element(), corpus.cols());
        screen.pack(group.queries, group.offset, group.stride, corpus.cols(), block);
        return growth;
    }

    /** Returns whether the bounds have ruled out too little to be worth their cost, as when most rows are nearly equal. */
    boolean failing() {
        return 8 * scored > screened;
    }

    /** Drops the rows of a block that only repeat others, once there are signs of such rows. Returns how many are left. */
    int dropCopies(QueryGroup group, ScoreBlock rows, int count) {
        if (!tied) {
            return count;
        }
        rows.consecutive = false;
        return surplus.drop(group.scoring.element(), group.corpus, rows.ids, count);
    }

    /** Counts rows that were scored without a screen. Enough of them give the screen another try. */
    void bypassed(QueryGroup group, int rows) {
        screened += (long) rows * group.count / 2;
    }

    /** Screens the rows of a block, whose ids this may overwrite. */
    void screen(QueryGroup group, Screen screen, ScoreBlock rows, int count) {
        Corpus corpus = group.corpus;
        double[] values = block.values;
        Memory norms = corpus.norms();
        for (int i = 0; norms != null && (block.flags & ScreenBlock.STORED_NORMS) != 0 && i < count; i++) {
            values[ScreenBlock.NORMS + i] = group.scoring.element().get(norms, corpus.normsOffset() + rows.ids[i]);
        }
        int survivors =
                screen.screen(corpus.memory(), corpus.offset(), corpus.stride(), corpus.cols(), count, rows, block);
        screened += (long) count * group.count;
        for (int at = ScreenBlock.SURVIVORS; at < ScreenBlock.SURVIVORS + 4 * survivors; at += 4) {
            int query = (int) values[at];
            if (!(values[at + 3] < values[query])) {
                add(group, rows, query, (int) values[at + 1], values[at + 2], values[at + 3]);
            }
        }
    }

    private void add(QueryGroup group, ScoreBlock rows, int query, int id, double lower, double upper) {
        Shortlist list = lists[query];
        list.lowerBounds.offer(lower, id);
        raise(query, list.lowerBounds.threshold());
        tied |= list.size > 0 && Double.compare(upper, list.upperBounds[list.size - 1]) == 0;
        list.ids[list.size] = id;
        list.upperBounds[list.size++] = upper;
        if (list.size == room && prune(query) > room / 2) {
            score(group, rows, query);
        }
    }

    private void raise(int query, double threshold) {
        if (threshold > block.values[query]) {
            block.values[query] = threshold;
        }
    }

    /** Drops the rows that the threshold has since passed, and returns how many are left. */
    private int prune(int query) {
        Shortlist list = lists[query];
        list.lowerBounds.tighten();
        raise(query, list.lowerBounds.threshold());
        int kept = 0;
        for (int i = 0; i < list.size; i++) {
            list.ids[kept] = list.ids[i];
            list.upperBounds[kept] = list.upperBounds[i];
            kept += list.upperBounds[i] < block.values[query] ? 0 : 1;
        }
        list.size = kept;
        return kept;
    }

    private void score(QueryGroup group, ScoreBlock rows, int query) {
        Shortlist list = lists[query];
        for (int done = 0; done < list.size; ) {
            int count = Math.min(list.size - done, group.rowsPerCall());
            System.arraycopy(list.ids, done, rows.ids, 0, count);
            pass.rankBlock(query, 1, count);
            done += count;
        }
        scored += list.size;
        list.size = 0;
        raise(query, pass.selector(query).threshold());
    }

    /** Scores the rows that are left. */
    void finish(QueryGroup group, ScoreBlock rows) {
        for (int q = 0; q < group.count; q++) {
            prune(q);
            score(group, rows, q);
        }
    }

    void free() {
        block.free();
    }
}
