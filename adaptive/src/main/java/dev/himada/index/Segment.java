package dev.himada.index;

import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.spi.CorpusView;
import dev.himada.spi.Views;
import dev.himada.spi.encoding.Prefilter;
import dev.himada.spi.encoding.Rounding;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Up to a fixed number of rows in one array, with their norms and, once it pays, their prefilter. */
final class Segment {
    private final int cols;
    private final int mostRows;
    private float[] values = {};
    private float[] norms = {};
    private int count;

    /** Whether a row has come whose norm a float may not hold well enough. */
    private boolean extreme;

    private @Nullable Prefilter prefilter;

    Segment(int cols, int mostRows) {
        this.cols = cols;
        this.mostRows = mostRows;
    }

    int count() {
        return count;
    }

    /** Makes room for this many rows. A new prefilter is then due, which also follows the rows' new mean. */
    void reserve(int rows) {
        if (rows > norms.length) {
            int capacity = Math.clamp(2L * norms.length, rows, mostRows);
            float[] moreValues = Arrays.copyOf(values, capacity * cols);
            norms = Arrays.copyOf(norms, capacity);
            values = moreValues;
            free();
        }
    }

    /** Replaces a row, or appends one for which there is room. */
    void set(int row, float[] vector) {
        System.arraycopy(vector, 0, values, row * cols, cols);
        double norm = Math.sqrt(Rounding.dot(vector, vector, cols));
        norms[row] = (float) norm;
        extreme |= norm != 0 && !Prefilter.bounded(norm);
        count = Math.max(count, row + 1);
        if (prefilter != null) {
            prefilter.set(row, vector);
        }
    }

    float[] get(int row) {
        return Arrays.copyOfRange(values, row * cols, (row + 1) * cols);
    }

    void removeLast() {
        count--;
    }

    /** Makes the prefilter, if one is due. */
    void prepare() {
        if (prefilter == null && Prefilter.pays(count, cols)) {
            prefilter = Prefilter.of(
                    (row, to) -> System.arraycopy(values, row * cols, to, 0, cols),
                    count,
                    norms.length,
                    cols,
                    Encoding.INT8);
        }
    }

    /** Frees the prefilter's native memory. */
    void free() {
        if (prefilter != null) {
            prefilter.rows().memory().free();
            prefilter = null;
        }
    }

    CorpusView corpus(@Nullable BitSet filter) {
        FloatCorpus corpus = FloatCorpus.of(FloatMatrix.of(values, count, cols));
        corpus = extreme ? corpus : corpus.withNorms(Floats.of(norms, 0, count));
        corpus = filter == null ? corpus : corpus.withFilter(filter);
        return prefilter == null ? Views.of(corpus) : Views.of(corpus).withPrefilter(prefilter);
    }
}
