package dev.himada.internal.encoding;

import java.util.Arrays;

/**
 * Chooses a scale for each channel, which is a row of the weights and a column of the activations. The weights are divided by it
 * before they are rounded and the activations are multiplied by it, as in SmoothQuant, so the product stays the same. A huge
 * channel then does not round its neighbours away, and a small one keeps the digits that great activations bring out. Ordinary
 * channels get 1.
 */
final class ChannelScales {

    private static final int MOST_EXPONENT = 20;

    private final RowReader columns;
    private final int k;
    private final int n;
    private final int block;
    private final float[] values;
    private final float[] scales;

    /** The greatest magnitude in each channel. */
    private final float[] peaks;

    /** The greatest ratio in each channel of a magnitude to the peak of its block. */
    private final float[] shares;

    private ChannelScales(RowReader columns, int k, int n, int block) {
        this.columns = columns;
        this.k = k;
        this.n = n;
        this.block = block;
        this.values = new float[k];
        this.scales = new float[k];
        this.peaks = new float[k];
        this.shares = new float[k];
        Arrays.fill(scales, 1);
    }

    /** Returns the scales of k×n finite weights. */
    static float[] of(RowReader columns, int k, int n, int block) {
        ChannelScales channels = new ChannelScales(columns, k, n, block);
        channels.measure();
        if (channels.hasHuge()) {
            channels.shrinkHuge();
            channels.measure();
        }
        channels.growSmall();
        return channels.scales;
    }

    static void divide(float[] column, float[] scales) {
        for (int p = 0; p < scales.length; p++) {
            column[p] /= scales[p];
        }
    }

    private void measure() {
        Arrays.fill(peaks, 0);
        Arrays.fill(shares, 0);
        float[] blockPeaks = new float[k];
        for (int column = 0; column < n; column++) {
            columns.read(column, values);
            divide(values, scales);
            for (int first = 0; first < k; first += block) {
                int end = Math.min(k, first + block);
                Arrays.fill(
                        blockPeaks, first, end, Math.max(Float.MIN_VALUE, Rounding.peak(values, first, end - first)));
            }
            for (int p = 0; p < k; p++) {
                peaks[p] = Math.max(peaks[p], Math.abs(values[p]));
            }
            for (int p = 0; p < k; p++) {
                shares[p] = Math.max(shares[p], Math.abs(values[p]) / blockPeaks[p]);
            }
        }
    }

    private float cut(int first) {
        return BlockOutliers.cut(peaks, first, Math.min(k - first, block), block);
    }

    private boolean hasHuge() {
        for (int first = 0; first < k; first += block) {
            if (Float.isFinite(cut(first))) {
                return true;
            }
        }
        return false;
    }

    /**
     * Brings each channel whose peak is an outlier down to the others. One huge weight must not shrink the rest of its channel, so
     * the geometric mean of the channel limits how far it goes.
     */
    private void shrinkHuge() {
        double[] exponents = meanExponents();
        for (int first = 0; first < k; first += block) {
            int end = Math.min(k, first + block);
            float cut = cut(first);
            float usualPeak = BlockOutliers.peakBelow(peaks, first, end - first, cut);
            double usualExponent = Double.NEGATIVE_INFINITY;
            for (int p = first; p < end; p++) {
                if (peaks[p] > 0 && peaks[p] < cut) {
                    usualExponent = Math.max(usualExponent, exponents[p]);
                }
            }
            for (int p = first; p < end; p++) {
                if (peaks[p] >= cut) {
                    long excess =
                            Math.min(Math.getExponent(peaks[p] / usualPeak), Math.round(exponents[p] - usualExponent));
                    scales[p] = Math.scalb(1f, Math.clamp(excess, 0, MOST_EXPONENT));
                }
            }
        }
    }

    /** Leaves out the zeros, which every scale keeps exact. */
    private double[] meanExponents() {
        double[] sums = new double[k];
        int[] counts = new int[k];
        for (int column = 0; column < n; column++) {
            columns.read(column, values);
            for (int p = 0; p < k; p++) {
                if (values[p] != 0) {
                    sums[p] += Math.getExponent(values[p]);
                    counts[p]++;
                }
            }
        }
        Arrays.setAll(sums, p -> sums[p] / counts[p]);
        return sums;
    }

    /** Raises each channel that is small in every column, as far as it can go without raising the peak of any block. */
    private void growSmall() {
        // The fewer the columns, the smaller a channel may be by chance. Gaussian weights seldom fall below this.
        double small = StrictMath.pow(2, -8 / Math.sqrt(n));
        for (int p = 0; p < k; p++) {
            if (shares[p] > 0 && shares[p] < small && scales[p] == 1) {
                scales[p] = Math.max(shares[p], Math.scalb(1f, -MOST_EXPONENT));
            }
        }
    }
}
