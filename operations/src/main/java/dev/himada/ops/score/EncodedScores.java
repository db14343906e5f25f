package dev.himada.ops.score;

import dev.himada.api.Metric;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.Workers;

/** The scores of a group of queries against encoded rows, for one thread. It takes the place of the tiles. */
public interface EncodedScores {

    /** Makes a group of queries ready for rows of one format. */
    interface Source {

        EncodedScores take(Metric metric, Memory queries, long offset, long stride, int count, Corpus corpus);

        /** Returns a scorer that serves every metric. It starts as one of dot products. */
        default Scorer scorer(Workers workers) {
            Scorer[] scorers = new Scorer[Metric.values().length];
            for (Metric metric : Metric.values()) {
                scorers[metric.ordinal()] = new BlockScorer(Scoring.ofEncoded(metric, this), workers, scorers);
            }
            return scorers[Metric.DOT.ordinal()];
        }
    }

    /** Writes one query's scores for the block's rows from {@code start}. It may also overwrite the scores of the block's first query. */
    void score(int query, Corpus corpus, int rows, ScoreBlock block, int start);

    /** Gives this back to its pool. */
    void release();
}
