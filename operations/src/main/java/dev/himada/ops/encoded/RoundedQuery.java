package dev.himada.ops.encoded;

import dev.himada.api.Metric;
import dev.himada.internal.encoding.Rounding;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.ops.score.RowBlock;

/** What is known of a query besides its codes, and the step from sums of codes to scores, for rows that were rounded as they are. */
final class RoundedQuery {

    /** The L2 norm of the query as it was given. */
    double norm;

    private double scale;
    private double length;

    /** Writes the query's codes. */
    void round(float[] values, EncodedRows rows, byte[] codes) {
        scale = Rounding.toCodes(values, 0, rows.cols(), rows.format().queryLevels(), codes);
        length = Rounding.length(codes, rows.cols());
    }

    /** Replaces the sums at the start of a block by scores. */
    void finish(Metric metric, EncodedRows rows, int count, RowBlock block) {
        double[] sums = block.scores;
        int[] ids = block.ids;
        if (metric == Metric.DOT) {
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
    static double withinOne(double cosine) {
        return cosine > 1 ? 1 : cosine < -1 ? -1 : cosine;
    }
}
