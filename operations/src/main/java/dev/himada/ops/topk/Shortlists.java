package dev.himada.ops.topk;

import static dev.himada.ops.score.RowScores.MOST_QUERIES;

import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.SearchRequest;
import dev.himada.ops.search.TopKSelector;
import java.util.Arrays;

/** The {@link Shortlist} of each query in a group, and what they show of the data: whether bounds pay, and whether rows repeat. */
final class Shortlists {
    /** Scoring a listed row costs several times its share of a plain scan, so bounds pay if at most one pair in this many is scored. */
    private static final int PAIRS_PER_SCORED = 8;

    /** The same for bounds that have a fallback, which is faster than a plain scan, when the listed rows come from memory. */
    private static final int PAIRS_PER_FETCHED = 24;

    private static final long CACHED_ELEMENTS = 1 << 20;

    /** Passing over the bounds for this many rows makes up for one bounded row, so that the bounds get another try. */
    private static final int BYPASSED_PER_BOUNDED = 8;

    /** A list grows to at most one place for this many rows, and the lists of a group to about this many places together. */
    private static final int ROWS_PER_PLACE = 64;

    private static final int GROUP_PLACES = 1 << 14;

    final Survivors survivors = new Survivors();
    private final Shortlist[] lists = new Shortlist[MOST_QUERIES];
    private final TopKSelector leaders = new TopKSelector();
    private final SurplusRows surplus = new SurplusRows();
    private int k;
    private int queries;
    private int longest;

    /** How many pairs could still be scored before the bounds stop paying, times the price of each. */
    private long credit;

    private long price;

    /** The pairs that have been bounded, and those scored beyond the k that any bounds must leave. */
    private long boundedPairs;

    private long surplusPairs;

    /** Whether the bounds have a fallback. */
    private boolean replaceable;

    /** Whether two rows have had the same bound, which suggests that they are equal. */
    private boolean tied;

    /** The places, of 12 bytes each, that the lists and their selectors have. */
    long places;

    Shortlists() {
        Arrays.setAll(lists, query -> new Shortlist());
    }

    /** Forgets what an earlier search showed of its data. */
    void begin(SearchRequest request, int count) {
        k = request.k;
        queries = count;
        longest = Math.min(request.corpus.candidates() / ROWS_PER_PLACE, GROUP_PLACES / count);
        price = 0;
        tied = false;
    }

    /** Starts the account of some bounds, unless they go on from an earlier range. The first rows set the thresholds, so a list of them is allowed for. */
    void judge(SearchRequest request, boolean hasFallback) {
        if (price == 0 || hasFallback != replaceable) {
            replaceable = hasFallback;
            boolean cached = (long) request.corpus.candidates() * request.corpus.cols() <= CACHED_ELEMENTS;
            price = hasFallback && !cached ? PAIRS_PER_FETCHED : PAIRS_PER_SCORED;
            credit = price * Shortlist.firstLimit(k) * queries;
            boundedPairs = 0;
            surplusPairs = -(long) k * queries;
        }
    }

    /** Returns whether the bounds have beaten their fallback, or else a plain scan, with nothing allowed for the first rows. */
    boolean paid() {
        return surplusPairs * (replaceable ? price : price / 2) <= boundedPairs;
    }

    void reset(int query) {
        places += lists[query].reset(k);
    }

    Shortlist of(int query) {
        return lists[query];
    }

    /** Returns whether the bounds have ruled out enough to be worth their cost. They have not if most rows are nearly equal. */
    boolean paying() {
        return credit >= 0;
    }

    /** Counts a block of rows, which either went through the bounds or was scored whole. */
    void count(int rows, boolean bounded) {
        credit += (long) rows * queries / (bounded ? 1 : BYPASSED_PER_BOUNDED);
        boundedPairs += (long) rows * queries;
    }

    /** Drops the rows of a block that only repeat others, once there are signs of such rows. */
    void dropCopies(RowBlock block) {
        if (tied) {
            surplus.drop(block);
        }
    }

    /** Lists the survivors from an index on. Stops at one that fills its list and returns its index, or else their number. */
    int add(SearchRequest request, int from) {
        for (int at = from; at < survivors.size; at++) {
            int query = survivors.query(at);
            Shortlist list = lists[query];
            if (survivors.upper(at) < list.threshold()) {
                continue;
            }
            if (list.add(survivors.row(at), survivors.lower(at), survivors.upper(at)) && !tied) {
                tied = true;
                surplus.reset(request);
            }
            survivors.setThreshold(query, list.threshold());
            if (list.size() == list.limit()) {
                return at;
            }
        }
        return survivors.size;
    }

    /** Drops the rows of a query that can no longer place, and returns how many are left. */
    int prune(int query) {
        int left = lists[query].prune();
        survivors.setThreshold(query, lists[query].threshold());
        return left;
    }

    /** Moves the k rows of a query that are likeliest to place to the end of its list. */
    void moveLeadersLast(int query) {
        lists[query].moveLeadersLast(leaders);
    }

    /** Doubles a query's list, unless it is long enough already, and returns whether it did. */
    boolean lengthen(int query) {
        Shortlist list = lists[query];
        if (list.limit() > longest / 2) {
            return false;
        }
        // A fallback cannot rule out rows that are listed already, so bounds that leave many must give way before the
        // lists are long.
        credit -= replaceable ? price * list.size() : 0;
        places += list.setLimit(2 * list.limit());
        return true;
    }

    /** Forgets the last rows of a query, which have been scored, and takes its k-th best key since. */
    void scored(int query, int rows, double kthKey) {
        credit -= price * rows;
        surplusPairs += rows;
        lists[query].removeLast(rows);
        raise(query, kthKey);
    }

    void raise(int query, double kthKey) {
        lists[query].raise(kthKey);
        survivors.setThreshold(query, lists[query].threshold());
    }
}
