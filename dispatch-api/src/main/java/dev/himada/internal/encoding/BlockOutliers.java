package dev.himada.internal.encoding;

import static dev.himada.internal.encoding.Rounding.magnitudeBits;

/**
 * Finds the few elements of a block that are so great that a scale which covered them would round the rest away. They are kept
 * out of the block's scale and multiplied in f32, as in LLM.int8(). Here each block decides from its
 * own values, so a row's result does not depend on its batch.
 *
 * <p>An element is an outlier if few of its block, itself included, exceed a sixteenth of its magnitude. Few means at most 8 of
 * 32 or 16 of 128, which bounds the work in f32, and at most half of those that are not zero, so that sparse rows stay in bytes.
 */
final class BlockOutliers {

    private static final int RATIO = 16;
    private static final int MOST_IN_SHORT_BLOCK = 8;
    private static final int MOST_IN_LONG_BLOCK = 16;

    private BlockOutliers() {}

    private static int most(int block) {
        return block == EncodedPanels.LONG_BLOCK ? MOST_IN_LONG_BLOCK : MOST_IN_SHORT_BLOCK;
    }

    /** Rules out most blocks in one pass, given a bound on their magnitudes. */
    static boolean possible(float[] values, int from, int count, int block, float bound) {
        int great = countAbove(values, from, count, bound / RATIO);
        return great > 0 && great <= most(block) && great <= countAbove(values, from, count, 0) / 2;
    }

    /**
     * Returns the least magnitude of an outlier among some finite values, or infinity if there is none.
     *
     * @param count is at most {@code block}
     */
    static float cut(float[] values, int from, int count, int block) {
        int most = Math.min(most(block), countAbove(values, from, count, 0) / 2);
        float cut = Float.POSITIVE_INFINITY;
        for (float peak = Rounding.peak(values, from, count);
                peak > 0 && countAbove(values, from, count, peak / RATIO) <= most;
                peak = peakBelow(values, from, count, cut)) {
            cut = peak;
        }
        return cut;
    }

    /** Returns the greatest magnitude that is less than the cut. */
    static float peakBelow(float[] values, int from, int count, float cut) {
        int limit = magnitudeBits(cut);
        int peak = 0;
        for (int i = from; i < from + count; i++) {
            int bits = magnitudeBits(values[i]);
            peak = Math.max(peak, bits & ((bits - limit) >> 31));
        }
        return Float.intBitsToFloat(peak);
    }

    /** The sign of a difference compares without a branch. */
    private static int countAbove(float[] values, int from, int count, float floor) {
        int limit = magnitudeBits(floor);
        int above = 0;
        for (int i = from; i < from + count; i++) {
            above += (limit - magnitudeBits(values[i])) >>> 31;
        }
        return above;
    }
}
