package dev.himada.ops.encoded;

import dev.himada.api.Metric;
import dev.himada.ops.score.ScoreBlock;
import dev.himada.spi.encoding.Prefilter;
import dev.himada.spi.encoding.Rounding;
import dev.himada.spi.memory.AccessF32Mixed;
import dev.himada.spi.memory.Corpus;
import dev.himada.spi.memory.EncodedRows;
import dev.himada.spi.memory.Memory;
import java.util.Arrays;
import java.util.Objects;

/**
 * What is known of a query besides its codes, and the step from sums of codes to scores. Against the rows of a {@link Prefilter},
 * the score is a bound instead: the true score, as any variant computes it, is no better.
 */
final class RoundedQuery {

    /** Covers, as a share of the product of the norms, the error of a plain score and every rounding here and in the prefilter. */
    private static final double SLACK = 1100 * Math.ulp(1f);

    /** The L2 norm of the query as it was given. */
    double norm;

    private double scale;
    private double length;
    private double along;

    /** The norm of what was rounded, and of what the rounding lost. */
    private double restNorm;

    private double error;

    /** Writes the query's codes, and overwrites its values. */
    void round(float[] values, EncodedRows rows, byte[] codes) {
        int cols = rows.cols();
        EncodedRows.Residuals residuals = rows.residuals();
        if (residuals != null) {
            norm = Math.sqrt(Rounding.dot(values, values, cols));
            along = Prefilter.project(values, residuals.direction(), values);
            // A row that cannot be bounded has an infinite error, which this must not turn into NaN.
            restNorm = Math.sqrt(Rounding.dot(values, values, cols)) + Double.MIN_NORMAL;
        }
        scale = Rounding.toCodes(values, 0, cols, rows.format().queryLevels(), codes);
        length = Rounding.length(codes, cols);
        error = residuals == null ? 0 : Prefilter.residual(values, codes, (float) scale, cols);
    }

    /** Replaces the sums at the start of a block by scores. */
    void finish(Metric metric, Corpus corpus, EncodedRows rows, int count, ScoreBlock block) {
        EncodedRows.Residuals residuals = rows.residuals();
        double[] sums = block.scores;
        int[] ids = block.ids;
        if (residuals != null) {
            bound(metric, corpus, rows, residuals, count, block);
        } else if (metric == Metric.DOT) {
            for (int i = 0; i < count; i++) {
                sums[i] = (float) (sums[i] * scale * rows.scale(ids[i]));
            }
        } else if (metric == Metric.COSINE) {
            for (int i = 0; i < count; i++) {
                // The scales cancel, unless one is 0 or NaN.
                double scales = scale * rows.scale(ids[i]);
                sums[i] = (float) withinOne(sums[i] * scales / (scales * length * rows.length(ids[i])));
            }
        } else {
            double squares = scale * length * scale * length;
            for (int i = 0; i < count; i++) {
                double rowNorm = rows.scale(ids[i]) * rows.length(ids[i]);
                double distance = squares + rowNorm * rowNorm - 2 * sums[i] * scale * rows.scale(ids[i]);
                sums[i] = distance < 0 ? 0 : (float) distance;
            }
        }
    }

    /** Branches are cheaper here than {@link Math#clamp}, which must order the zeros. */
    private static double withinOne(double cosine) {
        return cosine > 1 ? 1 : cosine < -1 ? -1 : cosine;
    }

    private void bound(
            Metric metric,
            Corpus corpus,
            EncodedRows rows,
            EncodedRows.Residuals residuals,
            int count,
            ScoreBlock block) {
        double[] sums = block.scores;
        int[] ids = block.ids;
        if (!Prefilter.bounded(norm)) {
            Arrays.fill(
                    sums,
                    0,
                    count,
                    metric == Metric.SQUARED_DISTANCE ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
            return;
        }
        float[] norms = residuals.norms();
        Memory stored = corpus.norms();
        // Loops over consecutive rows need no look-up of ids, and the JIT may vectorise them.
        int end;
        for (int i = 0; i < count; i = end) {
            end = block.consecutive ? count : i + 1;
            while (end < count && ids[end] == ids[end - 1] + 1) {
                end++;
            }
            boundDots(rows, residuals, ids[i] - i, sums, i, end);
            if (metric == Metric.SQUARED_DISTANCE) {
                toDistances(norms, ids[i] - i, sums, i, end);
            } else if (metric == Metric.COSINE && stored == null) {
                toCosines(norms, ids[i] - i, sums, i, end);
            }
        }
        if (metric == Metric.COSINE && stored != null) {
            for (int i = 0; i < count; i++) {
                double rowNorm = AccessF32Mixed.get(stored, corpus.normsOffset() + ids[i]);
                sums[i] = Prefilter.bounded(rowNorm)
                        ? withinOne(sums[i] / (norm * rowNorm))
                        : rowNorm == 0 && norms[ids[i]] == 0 ? Double.NaN : 1;
            }
        }
    }

    /** Sum i is that of row {@code shift + i}, here and below. */
    private void boundDots(
            EncodedRows rows, EncodedRows.Residuals residuals, int shift, double[] sums, int from, int to) {
        float[] scales = Objects.requireNonNull(rows.scales());
        float[] lengths = Objects.requireNonNull(rows.lengths());
        float[] alongs = residuals.along();
        float[] errors = residuals.errors();
        float[] norms = residuals.norms();
        double slack = SLACK * norm;
        // Cauchy-Schwarz bounds what the query's codes miss of the row's, and what the row's miss of the query.
        for (int i = from; i < to; i++) {
            sums[i] = scales[shift + i] * (scale * sums[i] + error * lengths[shift + i]);
        }
        for (int i = from; i < to; i++) {
            sums[i] += along * alongs[shift + i] + restNorm * errors[shift + i] + slack * norms[shift + i];
        }
    }

    private void toDistances(float[] norms, int shift, double[] sums, int from, int to) {
        for (int i = from; i < to; i++) {
            double rowNorm = norms[shift + i];
            sums[i] = (1 - SLACK) * (norm * norm + rowNorm * rowNorm) - 2 * sums[i];
        }
    }

    /** A row of zeros gives NaN, as its cosine does. */
    private void toCosines(float[] norms, int shift, double[] sums, int from, int to) {
        for (int i = from; i < to; i++) {
            sums[i] = Math.max(-1, Math.min(1, sums[i] / (norm * norms[shift + i])));
        }
    }
}
