package dev.himada.internal.encoding;

import dev.himada.internal.memory.EncodedRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The few directions that dominate the rows of a matrix. Real vectors often share an offset, are never negative, or have a column
 * that dwarfs the others. Such a part would use up the range of the codes, and set the same bits in every row. So the part of a
 * vector along each direction is kept as a float, and only the rest is rounded.
 *
 * <p>The first direction is that of the mean, so the rest is centred. Removing the direction, where RaBitQ subtracts the mean itself,
 * also suits rows of unlike lengths, which a cosine treats alike. The others are principal components, found by power iteration.
 * Rows that lie evenly around the origin have none, and pay nothing.
 */
public final class Directions {

    /** Even a small mean makes the signs of sparse rows lopsided. This share of the squares is ten times the noise of a sample. */
    private static final double LEAST_MEAN_SHARE = 0.01;

    /** Any other direction must hold this share of the squares that are left, to be worth a float in every row. */
    private static final double LEAST_SHARE = 0.125;

    /** A rest that is shorter than this share of its row is mostly rounding error. */
    private static final double LEAST_REST = 0x1p-22;

    private static final int SAMPLED_ROWS = 1024;
    private static final int SAMPLED_ELEMENTS = 1 << 22;
    private static final int ITERATIONS = 5;

    private final int cols;
    private final List<float[]> found = new ArrayList<>();
    private final List<Sampled> sample = new ArrayList<>();

    /** What is left of a row that was scaled to a norm of 1. */
    private static final class Sampled {
        final float[] rest;
        final double rowNorm;

        /** The norm of the rest. */
        double norm = 1;

        /** What the rest is multiplied by when the rows are compared. */
        double weight;

        Sampled(float[] unit, double rowNorm) {
            this.rest = unit;
            this.rowNorm = rowNorm;
        }
    }

    private Directions(RowReader reader, int count, int cols) {
        this.cols = cols;
        int step = Math.ceilDiv(count, Math.min(SAMPLED_ROWS, SAMPLED_ELEMENTS / Math.max(1, cols)));
        SplittableRandom random = new SplittableRandom(0);
        for (long first = 0; first < count; first += step) {
            float[] values = new float[cols];
            // A fixed step could meet only one kind of row, if the kinds take turns.
            reader.read((int) random.nextLong(first, Math.min(first + step, count)), values);
            double norm = normalize(values);
            if (norm > 0 && Double.isFinite(norm)) {
                sample.add(new Sampled(values, norm));
            }
        }
    }

    /**
     * Returns orthogonal unit vectors for the first {@code count} rows of a matrix. The same rows always give the same ones.
     *
     * @param leastGain by how many times the principal components must together shrink the rests, or none is kept
     */
    static float[][] of(RowReader reader, int count, int cols, double leastGain) {
        Directions directions = new Directions(reader, count, cols);
        List<float[]> found = directions.found;
        directions.tryMean();
        int means = found.size();
        double gain = 1;
        double share;
        while (found.size() < Math.min(EncodedRows.Centring.MOST_DIRECTIONS, cols)
                && (share = directions.tryPrincipal()) > 0) {
            gain /= Math.sqrt(Math.max(0, 1 - share));
        }
        return found.subList(0, gain >= leastGain ? found.size() : means).toArray(float[][]::new);
    }

    /** Takes the part along a direction out of a vector, and returns it. */
    public static float remove(float[] direction, float[] values) {
        float along = (float) Rounding.dot(values, direction, direction.length);
        for (int i = 0; i < direction.length; i++) {
            values[i] = (float) (values[i] - (double) along * direction[i]);
        }
        return along;
    }

    private void tryMean() {
        weigh();
        float[] sum = new float[cols];
        double lengths = 0;
        for (Sampled row : sample) {
            add((float) row.weight, row.rest, sum);
            lengths += row.weight;
        }
        double length = normalize(sum) / lengths;
        if (length * length >= LEAST_MEAN_SHARE) {
            keep(sum);
        }
    }

    /** Returns the share of the squares that the next direction holds, or 0 if it is not kept. */
    private double tryPrincipal() {
        double squares = weigh();
        SplittableRandom random = new SplittableRandom(0);
        float[] direction = new float[cols];
        for (Sampled row : sample) {
            add((float) (random.nextBoolean() ? row.weight : -row.weight), row.rest, direction);
        }
        double share = 0;
        for (int i = 0; i < ITERATIONS && normalize(direction) > 0; i++) {
            float[] next = new float[cols];
            for (Sampled row : sample) {
                add((float) (row.weight * row.weight * Rounding.dot(row.rest, direction, cols)), row.rest, next);
            }
            share = Rounding.norm(next, cols) / squares;
            direction = next;
        }
        // Among few columns, even an average direction has a large share.
        return share >= Math.max(LEAST_SHARE, 1.5 / (cols - found.size())) && keep(direction) ? share : 0;
    }

    /** Shrinks long rests to the median length, which counts as 1, so that no few rows decide. Returns the sum of the squares. */
    private double weigh() {
        double[] lengths = new double[sample.size()];
        for (int i = 0; i < lengths.length; i++) {
            lengths[i] = sample.get(i).norm * sample.get(i).rowNorm;
        }
        Arrays.sort(lengths);
        double squares = 0;
        for (Sampled row : sample) {
            double length = Math.min(1, row.norm * row.rowNorm / lengths[lengths.length / 2]);
            row.weight = length / row.norm;
            squares += length * length;
        }
        return squares;
    }

    /** Adds a direction, unless it mostly repeats the others, in which case it could not be made orthogonal to them. */
    private boolean keep(float[] direction) {
        for (int pass = 0; pass < 2; pass++) {
            normalize(direction);
            for (float[] other : found) {
                remove(other, direction);
            }
        }
        if (!(normalize(direction) > 0.99)) {
            return false;
        }
        found.add(direction);
        for (Sampled row : sample) {
            remove(direction, row.rest);
            row.norm = Rounding.norm(row.rest, cols);
        }
        sample.removeIf(row -> row.norm < LEAST_REST);
        return true;
    }

    /** Scales a vector to a norm of 1, unless it is all zeros, and returns the norm that it had. */
    private static double normalize(float[] values) {
        double norm = Rounding.norm(values, values.length);
        double factor = norm > 0 ? 1 / norm : 0;
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) (values[i] * factor);
        }
        return norm;
    }

    static void add(float factor, float[] values, float[] sum) {
        for (int i = 0; i < values.length; i++) {
            sum[i] += factor * values[i];
        }
    }
}
