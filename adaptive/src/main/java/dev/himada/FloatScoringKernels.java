// Twins: f64
package dev.himada;

import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.call.ScoringCalls;
import dev.himada.internal.Views;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.score.ScoreFamily;

/**
 * Bulk scoring and top-k of {@link AdaptiveEngine} for f32 queries.
 *
 * <p>A row's score does not depend on its position, so duplicate rows tie. Shapes that do not agree, and an output that
 * is read-only or overlaps an input, are refused with an {@link IllegalArgumentException}, and a row id out of range
 * with an {@link IndexOutOfBoundsException}, before anything is written.
 */
public sealed interface FloatScoringKernels permits AdaptiveEngine {
    /** Writes one score for each candidate of the corpus. */
    default void score(Metric metric, Floats query, FloatCorpus corpus, Floats scores) {
        calls().score(family(metric, corpus), query, Views.of(corpus), scores);
    }

    /**
     * Writes the scores of the rows that the first {@code count} ids name to the start of {@code scores}. This is the call for
     * a graph search, which scores a few rows at a time. It gives the same scores as {@link FloatCorpus#withIds}, and makes no
     * view. The corpus must not have ids of its own.
     */
    default void score(Metric metric, Floats query, FloatCorpus corpus, int[] ids, int count, float[] scores) {
        calls().scoreListed(family(metric, corpus), query, Views.of(corpus), ids, count, scores, scores.length);
    }

    /** Writes a row of scores for each row of {@code queries}, with one for each candidate of the corpus. */
    default void score(Metric metric, FloatMatrix queries, FloatCorpus corpus, FloatMatrix scores) {
        calls().score(family(metric, corpus), queries, Views.of(corpus), scores);
    }

    /**
     * Finds the k best rows, where k is the length of {@code ids} and of {@code scores}. They come best first, with ties
     * by lower row id and NaN last. The memory that this takes grows with k, not with the corpus.
     *
     * @return how many were written, which is less than k if there are fewer candidates
     */
    default int topK(Metric metric, Floats query, FloatCorpus corpus, int[] ids, float[] scores) {
        return calls().top(family(metric, corpus), query, Views.of(corpus), ids.length, ids, scores, scores.length);
    }

    /**
     * Finds the k best rows for each row of {@code queries}. Those of query q start at index q·k of both arrays.
     *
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
