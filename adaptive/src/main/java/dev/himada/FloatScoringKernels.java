// Twins: f64
package dev.himada;

import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.call.ScoringCalls;
import dev.himada.internal.Views;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.topk.ScoreFamily;

/**
 * Bulk scoring and top-k of {@link AdaptiveEngine} for f32 queries.
 *
 * <p>A row's score does not depend on its position, so duplicate rows tie. Shapes that do not agree, and an output that
 * is read-only or overlaps an input, are refused with an {@link IllegalArgumentException}, and a row id out of range
 * with an {@link IndexOutOfBoundsException}, before anything is written.
 */
public sealed interface FloatScoringKernels permits AdaptiveEngine {
    /**
     * Writes one score for each candidate of the corpus.
     *
     * @param metric how a query is compared with a row
     * @param query a vector as long as a row of the corpus
     * @param corpus the rows to compare with
     * @param scores receives the scores, in the order of the candidates
     */
    default void score(Metric metric, Floats query, FloatCorpus corpus, Floats scores) {
        calls().score(family(metric, corpus), query, Views.of(corpus), scores);
    }

    /**
     * Writes the scores of the rows that the first {@code count} ids name to the start of {@code scores}. This is the call for
     * a graph search, which scores a few rows at a time. It gives the same scores as {@link FloatCorpus#withIds}, and makes no
     * view. The corpus must not have ids of its own.
     *
     * @param metric how a query is compared with a row
     * @param query a vector as long as a row of the corpus
     * @param corpus the rows to compare with
     * @param ids the rows to score, in any order
     * @param count how many of the ids to use
     * @param scores receives the scores, in the order of the ids
     */
    default void score(Metric metric, Floats query, FloatCorpus corpus, int[] ids, int count, float[] scores) {
        calls().scoreListed(family(metric, corpus), query, Views.of(corpus), ids, count, scores, scores.length);
    }

    /**
     * Writes a row of scores for each row of {@code queries}, with one for each candidate of the corpus.
     *
     * @param metric how a query is compared with a row
     * @param queries one query in each row, as long as a row of the corpus
     * @param corpus the rows to compare with
     * @param scores receives a row for each query
     */
    default void score(Metric metric, FloatMatrix queries, FloatCorpus corpus, FloatMatrix scores) {
        calls().score(family(metric, corpus), queries, Views.of(corpus), scores);
    }

    /**
     * Finds the k best rows, where k is the length of {@code ids} and of {@code scores}. They come best first, with ties
     * by lower row id and NaN last. The memory that this takes grows with k, not with the corpus.
     *
     * @param metric how a query is compared with a row
     * @param query a vector as long as a row of the corpus
     * @param corpus the rows to compare with
     * @param ids receives the ids of the best rows
     * @param scores receives their scores
     * @return how many were written, which is less than k if there are fewer candidates
     */
    default int topK(Metric metric, Floats query, FloatCorpus corpus, int[] ids, float[] scores) {
        return calls().top(family(metric, corpus), query, Views.of(corpus), ids.length, ids, scores, scores.length);
    }

    /**
     * Finds the k best rows for each row of {@code queries}. Those of query q start at index q·k of both arrays.
     *
     * @param metric how a query is compared with a row
     * @param queries one query in each row, as long as a row of the corpus
     * @param corpus the rows to compare with
     * @param k the most rows to find for each query
     * @param ids receives the ids of the best rows
     * @param scores receives their scores
     * @return how many were written for each query
     */
    default int topK(Metric metric, FloatMatrix queries, FloatCorpus corpus, int k, int[] ids, float[] scores) {
        return calls().top(family(metric, corpus), queries, Views.of(corpus), k, ids, scores, scores.length);
    }

    private static ScoreFamily family(Metric metric, FloatCorpus corpus) {
        return FamiliesF32.score(metric, Views.of(corpus).corpus().bytes());
    }

    private ScoringCalls calls() {
        return ((AdaptiveEngine) this).scoring;
    }
}
