package dev.himada.ops.encoded;

import dev.himada.api.Metric;
import dev.himada.internal.encoding.Directions;
import dev.himada.internal.encoding.Prefilter;
import dev.himada.internal.encoding.Rounding;
import dev.himada.internal.memory.AccessF32Mixed;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.Memory;
import java.util.Arrays;
import java.util.Objects;

/**
 * A query that is split along the rows' {@link Directions} as they are, and the step from sums of codes to scores. Only the dot
 * product of the two rests comes from the codes. Against the rows of a {@link Prefilter}, the score is a bound: the true score, as
 * any variant computes it, is no better.
 */
final class CentredQuery {

    /** Covers, as a share of the product of the norms, the error of a plain score and every rounding here and in the prefilter. */
    private static final double SLACK = 1100 * Math.ulp(1f);

    /** For each direction, splitting two vectors changes their distance by at most this share of the sum of their norms. */
    private static final double SPLIT_ERROR = 10 * Math.ulp(1f);

    /** For any such share s, (d − e)² is at least (1 − s)·d² − e²/s. That bounds a squared distance without a square root. */
    private static final double SHARE = 0x1p-11;

    /** The parts of a query with a greater element could overflow, so it is split at a smaller scale. */
    private static final float GREATEST_ELEMENT = 0x1p110f;

    private static final float SHRINK = 0x1p-32f;

    /** The L2 norms of the query, of its rest, and of what the rounding of the rest lost. */
    private double norm;

    private double restNorm;
    private double error;

    private double scale;
    private double[] along = {};

    /** Writes the codes of the query's rest, and overwrites its values. */
    void round(float[] values, EncodedRows rows, EncodedRows.Centring centring, byte[] codes) {
        int cols = rows.cols();
        float[][] directions = centring.directions();
        if (along.length < directions.length) {
            along = new double[directions.length];
        }
        double unit = 1;
        if (Rounding.peak(values, 0, cols) > GREATEST_ELEMENT) {
            unit = 1 / SHRINK;
            for (int i = 0; i < cols; i++) {
                values[i] *= SHRINK;
            }
        }
        double squares = 0;
        for (int j = 0; j < directions.length; j++) {
            along[j] = unit * Directions.remove(directions[j], values);
            squares += along[j] * along[j];
        }
        double rest = Rounding.norm(values, cols);
        restNorm = unit * rest;
        norm = Math.sqrt(squares + restNorm * restNorm);
        float step = Rounding.toCodes(values, 0, cols, rows.format().queryLevels(), codes);
        if (centring.errors() == null) {
            scale = unit * Rounding.unbiasedScale(values, rest, codes, cols);
        } else {
            scale = unit * step;
            error = Prefilter.residual(values, codes, step, cols);
        }
    }

    /** Replaces the sums at the start of a block by scores, given the sum of the query's codes. Each loop is simple enough for the JIT to vectorise. */
    void finish(Metric metric, Corpus corpus, EncodedRows rows, int codeSum, int count, BlockValues block) {
        EncodedRows.Centring centring = Objects.requireNonNull(rows.centring());
        float[] errors = centring.errors();
        double[] sums = block.sums();
        if (errors == null) {
            estimateRests(rows, (double) centring.meanCode() * codeSum, sums, count, block);
            estimate(metric, centring, sums, count, block);
        } else if (Prefilter.bounded(norm)) {
            boundRests(rows, errors, sums, count, block);
            bound(metric, corpus, centring, sums, count, block);
        } else {
            Arrays.fill(
                    sums,
                    0,
                    count,
                    metric == Metric.SQUARED_DISTANCE ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
        }
    }

    private void estimateRests(EncodedRows rows, double shift, double[] sums, int count, BlockValues block) {
        float[] scales = block.of(Objects.requireNonNull(rows.scales()));
        int at = block.start();
        for (int i = 0; i < count; i++) {
            sums[i] = (sums[i] - shift) * scale * scales[at + i];
        }
    }

    private void estimate(Metric metric, EncodedRows.Centring centring, double[] sums, int count, BlockValues block) {
        if (metric == Metric.SQUARED_DISTANCE) {
            toDistances(1, centring, sums, count, block);
            toFloats(0, Float.POSITIVE_INFINITY, sums, count);
            return;
        }
        toDots(centring, sums, count, block);
        if (metric == Metric.COSINE) {
            divide(norm, block.of(centring.norms()), block.start(), sums, count);
        }
        float greatest = metric == Metric.COSINE ? 1 : Float.POSITIVE_INFINITY;
        toFloats(-greatest, greatest, sums, count);
    }

    /** Cauchy-Schwarz bounds what the query's codes miss of the row's, and what the row's miss of the query. */
    private void boundRests(EncodedRows rows, float[] errors, double[] sums, int count, BlockValues block) {
        float[] lengths = block.of(Objects.requireNonNull(rows.lengths()));
        float[] scales = block.of(Objects.requireNonNull(rows.scales()));
        float[] rowErrors = block.of(errors);
        int at = block.start();
        // A row that cannot be bounded has an infinite error, which a rest of zeros must not turn into NaN.
        double length = restNorm + Double.MIN_NORMAL;
        for (int i = 0; i < count; i++) {
            sums[i] = scales[at + i] * (scale * sums[i] + error * lengths[at + i]) + length * rowErrors[at + i];
        }
    }

    private void bound(
            Metric metric, Corpus corpus, EncodedRows.Centring centring, double[] sums, int count, BlockValues block) {
        if (metric == Metric.SQUARED_DISTANCE) {
            // A plain distance errs by a share of itself, so the bound stays tight far from the origin. A row's norm is
            // at most
            // the query's plus their distance.
            double moved = 2 * norm * SPLIT_ERROR * centring.directions().length;
            double margin = moved * moved / SHARE;
            toDistances(1 - SLACK, centring, sums, count, block);
            for (int i = 0; i < count; i++) {
                sums[i] = (1 - SHARE - SLACK) * sums[i] - margin;
            }
            return;
        }
        toDots(centring, sums, count, block);
        float[] norms = block.of(centring.norms());
        int at = block.start();
        add(SLACK * norm, norms, at, sums, count);
        Memory stored = corpus.norms();
        if (metric == Metric.COSINE && stored == null) {
            divide(norm, norms, at, sums, count);
            toFloats(-1, 1, sums, count);
        } else if (metric == Metric.COSINE && stored != null) {
            for (int i = 0; i < count; i++) {
                double rowNorm = AccessF32Mixed.get(stored, corpus.normsOffset() + block.id(i));
                sums[i] = Prefilter.bounded(rowNorm)
                        ? RoundedQuery.withinOne(sums[i] / (norm * rowNorm))
                        : rowNorm == 0 && norms[at + i] == 0 ? Double.NaN : 1;
            }
        }
    }

    /** Turns dot products of the rests into those of the vectors. */
    private void toDots(EncodedRows.Centring centring, double[] sums, int count, BlockValues block) {
        for (int j = 0; j < centring.directions().length; j++) {
            add(along[j], block.of(centring.along()[j]), block.start(), sums, count);
        }
    }

    /** Turns dot products of the rests into squared distances, in which the parts along the directions do not cancel. */
    private void toDistances(double share, EncodedRows.Centring centring, double[] sums, int count, BlockValues block) {
        float[] restNorms = block.of(centring.restNorms());
        int at = block.start();
        double squares = restNorm * restNorm;
        for (int i = 0; i < count; i++) {
            double rowNorm = restNorms[at + i];
            sums[i] = share * (squares + rowNorm * rowNorm) - 2 * sums[i];
        }
        for (int j = 0; j < centring.directions().length; j++) {
            float[] parts = block.of(centring.along()[j]);
            double part = along[j];
            for (int i = 0; i < count; i++) {
                double difference = part - parts[at + i];
                sums[i] += difference * difference;
            }
        }
    }

    private static void add(double factor, float[] values, int at, double[] sums, int count) {
        for (int i = 0; i < count; i++) {
            sums[i] += factor * values[at + i];
        }
    }

    /** A vector of zeros gives NaN, as its cosine does. */
    private static void divide(double factor, float[] values, int at, double[] sums, int count) {
        for (int i = 0; i < count; i++) {
            sums[i] /= factor * values[at + i];
        }
    }

    /** Rounding keeps the order, so a bound on a float is still one afterwards. */
    private static void toFloats(float least, float greatest, double[] sums, int count) {
        for (int i = 0; i < count; i++) {
            sums[i] = Math.max(least, Math.min(greatest, (float) sums[i]));
        }
    }
}
