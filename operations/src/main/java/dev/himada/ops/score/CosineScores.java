package dev.himada.ops.score;

import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.reduce.ComposedCosine;
import dev.himada.ops.reduce.RescaledSums;

/** Turns the dot products of a {@link RowBlock} into cosines, and scores a pair again if its sums left the type's range. */
final class CosineScores {
    /** The norm of a vector of zeros is kept as NaN, which gives the right cosine and needs no second look. */
    private final double[] queryNorms = new double[RowScores.MOST_QUERIES];

    private final double[] rowNorms = new double[RowBlock.ROWS];

    /** The rows of the block whose norms may be out of range. */
    private final int[] suspects = new int[RowBlock.ROWS];

    /** If both norms of a pair lie between these two, none of its sums can have left the range. */
    private double leastNorm;

    private double greatestNorm;
    private boolean rowsInRange;

    void takeQueries(TileScores source, Memory queries, long offset, long stride, int count, int cols) {
        Element element = source.element();
        leastNorm = Math.sqrt(RescaledSums.leastSquares(element, cols));
        greatestNorm = Math.sqrt(element.precision().maxValue() / 2);
        Object base = queries.base(source.storage());
        for (int q = 0; q < count; q++) {
            long at = offset + q * stride;
            double squares = source.dot().reduce(base, at, base, at, cols);
            queryNorms[q] =
                    squares == 0 && RescaledSums.allZero(element, queries, at, cols) ? Double.NaN : Math.sqrt(squares);
        }
    }

    void takeRows(Element element, Corpus corpus, RowBlock block) {
        int rows = block.size;
        Memory stored = corpus.norms();
        rowsInRange = true;
        for (int i = 0; i < rows; i++) {
            rowNorms[i] = stored == null
                    ? Math.sqrt(block.scores[RowBlock.NORMS + i])
                    : element.get(stored, corpus.normsOffset() + block.ids[i]);
        }
        // Rows of zeros come at random, so they are listed without a branch.
        int count = 0;
        for (int i = 0; i < rows; i++) {
            suspects[count] = i;
            count += (int) ((Double.doubleToRawLongBits(rowNorms[i] - leastNorm)
                            | Double.doubleToRawLongBits(greatestNorm - rowNorms[i]))
                    >>> 63);
        }
        for (int at = 0; at < count; at++) {
            int i = suspects[at];
            if (outOfRange(rowNorms[i])) {
                rowNorms[i] = examine(element, corpus, block.ids[i], rowNorms[i]);
            }
        }
    }

    private boolean outOfRange(double norm) {
        return norm < leastNorm || norm > greatestNorm;
    }

    private double examine(Element element, Corpus corpus, int id, double norm) {
        if (norm == 0
                && RescaledSums.allZero(corpus.rowType(element), corpus.memory(), corpus.start(id), corpus.cols())) {
            return Double.NaN;
        }
        rowsInRange = false;
        return norm;
    }

    /** Replaces one query's dot products, which lie in the block from {@code start}, by cosines. */
    void finish(Element element, int query, Memory queries, long offset, Corpus corpus, RowBlock block, int start) {
        int rows = block.size;
        double[] scores = block.scores;
        double queryNorm = queryNorms[query];
        if (rowsInRange && !outOfRange(queryNorm)) {
            // No product of these norms is 0, and a test for that would be mispredicted at each NaN.
            for (int i = 0; i < rows; i++) {
                scores[start + i] =
                        element.round(Math.max(-1, Math.min(1, scores[start + i] / (queryNorm * rowNorms[i]))));
            }
            return;
        }
        // A stored norm was not summed here, so it is good for as long as it has a whole mantissa.
        double leastRowNorm =
                corpus.norms() == null ? leastNorm : element.precision().minNormal();
        for (int i = 0; i < rows; i++) {
            double dot = scores[start + i];
            double norms = queryNorm * rowNorms[i];
            boolean sound = queryNorm >= leastNorm
                    && rowNorms[i] >= leastRowNorm
                    && norms >= leastNorm * leastNorm
                    && Double.isFinite(norms)
                    && Double.isFinite(dot);
            // A pair that the loop above would take gets the same score here, even if its stored norm is wrong.
            sound |= !outOfRange(queryNorm) && !outOfRange(rowNorms[i]);
            scores[start + i] = sound || Double.isNaN(queryNorm) || Double.isNaN(rowNorms[i])
                    ? ComposedCosine.cosine(element, dot, norms)
                    : RescaledSums.cosine(
                            element,
                            queries,
                            offset,
                            corpus.rowType(element),
                            corpus.memory(),
                            corpus.start(block.ids[i]),
                            corpus.cols());
        }
    }
}
