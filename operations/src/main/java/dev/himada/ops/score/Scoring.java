package dev.himada.ops.score;

import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.internal.memory.Element;
import dev.himada.ops.reduce.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * The arithmetic of one metric on one instruction set.
 *
 * @param plain gives dot products or squared distances
 * @param withNorms also gives the rows' squared norms, for a cosine without stored ones
 * @param dot takes the queries' own squared norms, on the bases of {@code storage}
 * @param screen speeds up the top-k of many queries, if the set has one
 * @param encoded does the work of the four before it, if the rows are encoded
 */
@SuppressWarnings("NullAway") // Encoded rows never reach the tiles or the reduction.
record Scoring(
        Element element,
        Metric metric,
        Storage storage,
        ScoreTiles plain,
        ScoreTiles withNorms,
        Reduction<Object> dot,
        @Nullable Screen screen,
        EncodedScores.@Nullable Source encoded) {

    static Scoring ofEncoded(Metric metric, EncodedScores.Source source) {
        return new Scoring(Element.F32, metric, Storage.MIXED, null, null, null, null, source);
    }

    /** Returns the factor that turns a score into a key of which the greater is better, and back. */
    double sign() {
        return metric == Metric.SQUARED_DISTANCE ? -1 : 1;
    }
}
