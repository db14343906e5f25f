package dev.himada.ops.topk;

import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.RowScores;
import dev.himada.ops.score.SearchRequest;
import org.jspecify.annotations.Nullable;

/**
 * The first stage of a search, for one thread's group of queries. It bounds the keys of a block of rows for less than scoring them
 * costs. A bound holds for the score that any variant computes.
 */
public interface Bounds {

    /** One way to bound scores, on one instruction set. */
    interface Source {
        /**
         * Returns whether these bounds can rule out enough for a group of a request's queries, on some of its rows. This goes by what
         * differs between the calls of one bucket, such as k. Whether they are worth having at all is for the bucket to choose.
         */
        boolean applies(SearchRequest request, int queries, long rows);

        /** Returns the tighter bounds that take over where these do not apply or do not pay, if there are any. */
        default @Nullable Source fallback() {
            return null;
        }

        /** Returns how many of a request's queries make a group. */
        default int groupQueries(SearchRequest request) {
            return RowScores.GROUP_QUERIES;
        }

        /** Prepares {@code count} of a request's queries, from query {@code first} on. They are then numbered from 0. */
        Bounds open(SearchRequest request, int first, int count, Survivors survivors);
    }

    /**
     * Returns whether bounds that leave so many rows save time, on any processor. Scoring one listed row costs several times its share
     * of a scan, so fifteen in sixteen must be ruled out, and in a row of under eight there is nothing to save.
     */
    static boolean ruleOutEnough(long cols, long rows, long survivors) {
        return cols >= 8 && rows >= 16 * survivors;
    }

    /** Returns the most rows that a block may have. */
    int blockRows();

    /**
     * Lists the pairs whose upper bound is not below their query's threshold, for some queries from {@code first} on. It reads the
     * block, and may overwrite its scores, only if that is 0.
     *
     * @return the next query to bound on the same rows
     */
    int bound(SearchRequest request, RowBlock block, int first, Survivors survivors);

    /** Gives back whatever was borrowed for the group. */
    void close();
}
