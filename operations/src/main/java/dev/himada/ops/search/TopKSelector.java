package dev.himada.ops.search;

import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.ScratchPool;
import java.util.Arrays;

/**
 * Keeps the best k of the scores that it is offered. Greater keys are better, NaN is worst, and ties go to the lower id.
 *
 * <p>A small k is kept in order. A larger one has room for 2k entries, of which a quickselect drops the worse half whenever
 * the room is full. An entry then costs a few comparisons however large k is, where a heap would take 2·log k.
 */
public final class TopKSelector {
    private static final int SORTED_UP_TO = 16;

    private static final int DISTRIBUTED_FROM = 256;
    private static final ScratchPool<Bins> BINS = ScratchPool.shared(Bins::new, null);

    /** Each key as a number that orders as the contract does. */
    private long[] ranks = {};

    /** Each id, doubled and offset to compare as an int. The low bit marks a key of −0, which ranks as +0. */
    private int[] tags = {};

    private int k;
    private int room;
    private int size;
    private double threshold;

    /** The entry that a new one must beat. */
    private long cutRank;

    private int cutTag;
    private int random;

    /** Forgets all entries and takes a k of at least 1. Returns by how many places its arrays grew. */
    public int reset(int wanted) {
        k = wanted;
        room = k <= SORTED_UP_TO ? k + 1 : (int) Math.min(2L * k, Math.max(k + 1L, Integer.MAX_VALUE - 8));
        size = 0;
        threshold = Double.NEGATIVE_INFINITY;
        cutRank = Long.MIN_VALUE;
        int growth = Math.max(0, room - ranks.length);
        if (growth > 0) {
            ranks = new long[room];
            tags = new int[room];
        }
        return growth;
    }

    /** Turns away keys that are below a number, and NaN. Nothing may have been offered yet. */
    public void setFloor(double floor) {
        threshold = floor;
        cutRank = rank(floor);
        cutTag = Integer.MAX_VALUE;
    }

    /** Returns whether it has k entries. */
    public boolean filled() {
        return size >= k;
    }

    /** Returns a key below which nothing can enter. It is NaN if k entries have been kept and some are NaN. */
    public double threshold() {
        return threshold;
    }

    /** Returns the id that a key equal to the threshold must be below, once k entries have been kept. */
    public int thresholdId() {
        return (cutTag ^ Integer.MIN_VALUE) >>> 1;
    }

    /** Returns false if an entry cannot enter. Nor then can one with a lesser key, or with that key and a higher id. */
    public boolean admits(double key, int id) {
        return beats(rank(key), (id << 1) ^ Integer.MIN_VALUE, cutRank, cutTag);
    }

    public void offer(double key, int id) {
        int negativeZero = Double.doubleToRawLongBits(key) == Long.MIN_VALUE ? 1 : 0;
        add(rank(key), (id << 1 | negativeZero) ^ Integer.MIN_VALUE);
    }

    /**
     * If k is 1 and nothing has entered, offers only the best of a few keys, and returns true. Among so few, the leader changes too
     * often for a branch to be predicted.
     */
    public boolean offerLeaders(double sign, double[] scores, int start, int[] ids, int count) {
        if (k > 1 || size > 0 || count > Long.SIZE) {
            return false;
        }
        long best = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            best = Math.max(best, rank(sign * scores[start + i]));
        }
        long leaders = 0;
        for (int i = 0; i < count; i++) {
            long gap = best ^ rank(sign * scores[start + i]);
            leaders |= (~(gap | -gap) >>> 63) << i;
        }
        for (; leaders != 0; leaders &= leaders - 1) {
            int i = Long.numberOfTrailingZeros(leaders);
            offer(sign * scores[start + i], ids[i]);
        }
        return true;
    }

    private static long rank(double key) {
        long bits = Double.doubleToRawLongBits(key + 0.0);
        return Double.isNaN(key) ? Long.MIN_VALUE + 1 : bits ^ (bits >> 63 >>> 1);
    }

    public void offerAll(TopKSelector other) {
        for (int i = 0; i < other.size; i++) {
            add(other.ranks[i], other.tags[i]);
        }
    }

    private void add(long rank, int tag) {
        if (!beats(rank, tag, cutRank, cutTag)) {
            return;
        }
        if (k <= SORTED_UP_TO) {
            insert(0, size++, rank, tag);
            if (size >= k) {
                cut();
            }
        } else {
            ranks[size] = rank;
            tags[size++] = tag;
            if (size == room) {
                tighten();
            }
        }
    }

    /** Drops all but the best k, which makes the threshold as high as it can be, and returns it. */
    public double tighten() {
        if (k > SORTED_UP_TO && size >= k) {
            order(0, size, k - 1, k);
            cut();
        }
        return threshold;
    }

    private void cut() {
        size = k;
        cutRank = ranks[k - 1];
        cutTag = tags[k - 1];
        threshold = key(k - 1);
    }

    /** Writes the entries to arrays, best first, and returns how many there are. Each score is sign·key. */
    public int drain(Element element, double sign, int[] idsOut, Object scoresOut, int offset) {
        int count = Math.min(size, k);
        if (size >= DISTRIBUTED_FROM) {
            distribute(count);
        } else if (k > SORTED_UP_TO) {
            order(0, size, 0, count);
        }
        for (int i = 0; i < count; i++) {
            idsOut[offset + i] = (tags[i] ^ Integer.MIN_VALUE) >>> 1;
            element.set(scoresOut, (long) offset + i, sign * key(i));
        }
        return count;
    }

    /**
     * Sorts the best {@code count} entries. They are dealt into about as many bins as there are entries, by where each lies between the
     * best and the worst, which leaves little to compare.
     */
    private void distribute(int count) {
        long best = Long.MIN_VALUE;
        long worst = Long.MAX_VALUE;
        for (int i = 0; i < size; i++) {
            best = Math.max(best, ranks[i]);
            worst = Math.min(worst, ranks[i]);
        }
        int bins = Integer.highestOneBit(size) << (size < 1 << 20 ? 1 : 0);
        int shift =
                Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(best - worst) - Integer.numberOfTrailingZeros(bins));
        Bins spare = BINS.take();
        int[] ends = spare.reset(bins, size);
        System.arraycopy(ranks, 0, spare.ranks, 0, size);
        System.arraycopy(tags, 0, spare.tags, 0, size);
        for (int i = 0; i < size; i++) {
            ends[(int) ((best - ranks[i]) >>> shift) + 1]++;
        }
        for (int bin = 0; bin < bins; bin++) {
            ends[bin + 1] += ends[bin];
        }
        for (int i = 0; i < size; i++) {
            int at = ends[(int) ((best - spare.ranks[i]) >>> shift)]++;
            ranks[at] = spare.ranks[i];
            tags[at] = spare.tags[i];
        }
        int end = 0;
        for (int bin = 0; end < count; end = ends[bin++]) {
            if (ends[bin] - end > SORTED_UP_TO) {
                order(end, ends[bin], 0, count);
            }
        }
        // Only a bin that holds the last place can still be long and out of order, and then only beyond that place.
        int lastBin = (int) ((best - ranks[count - 1]) >>> shift);
        end = end - (lastBin == 0 ? 0 : ends[lastBin - 1]) > SORTED_UP_TO ? count : end;
        for (int i = 1; i < end; i++) {
            if (ranks[i] >= ranks[i - 1]) {
                insert(0, i, ranks[i], tags[i]);
            }
        }
        if (size <= Bins.MOST_KEPT) {
            BINS.give(spare);
        }
    }

    /** The scratch of {@link #distribute}. */
    private static final class Bins {
        static final int MOST_KEPT = 1 << 17;

        long[] ranks = {};
        int[] tags = {};
        private int[] ends = {};

        /** Makes room for some entries, and returns a zero for each bin and one more. */
        int[] reset(int bins, int entries) {
            if (ranks.length < entries) {
                ranks = new long[entries + entries / 4];
                tags = new int[ranks.length];
            }
            ends = ends.length > bins ? ends : new int[bins + 1];
            Arrays.fill(ends, 0, bins + 1, 0);
            return ends;
        }
    }

    private double key(int at) {
        long rank = ranks[at];
        if (rank == Long.MIN_VALUE + 1) {
            return Double.NaN;
        }
        return (tags[at] & 1) != 0 ? -0.0 : Double.longBitsToDouble(rank ^ (rank >> 63 >>> 1));
    }

    /** Rearranges the entries from {@code from} to {@code to}, so that those from {@code first} to {@code end} are as if sorted. */
    private void order(int from, int to, int first, int end) {
        int low = from;
        int high = to;
        while (high - low > SORTED_UP_TO && low < end && high > first) {
            random = random * 1_664_525 + 1_013_904_223;
            int pivot = low + (int) ((Integer.toUnsignedLong(random) * (high - low)) >>> 32);
            long rank = ranks[pivot];
            int tag = tags[pivot];
            int split = partition(low, high, rank, tag);
            if (split == low) {
                // Nothing beats the pivot, so it and its copies are in place once they are at the front.
                low = partition(low, high, rank, tag + 1L);
            } else if (split - low < high - split) {
                order(low, split, first, end);
                low = split;
            } else {
                order(split, high, first, end);
                high = split;
            }
        }
        for (int i = low + 1; i < high && low < end && high > first; i++) {
            insert(low, i, ranks[i], tags[i]);
        }
    }

    /** Moves the entries that beat a pivot to the front, and returns where the others start. It does not branch on the order. */
    private int partition(int from, int to, long pivotRank, long pivotTag) {
        int split = from;
        for (int i = from; i < to; i++) {
            long rank = ranks[i];
            int tag = tags[i];
            ranks[i] = ranks[split];
            tags[i] = tags[split];
            ranks[split] = rank;
            tags[split] = tag;
            // The lower tag wins a tie, so it lowers the bar by one. Halves cannot overflow when they are subtracted.
            long bar = pivotRank + ((tag - pivotTag) >> 63);
            split += (int) (((bar >> 1) - (rank >> 1) - (~bar & rank & 1)) >>> 63);
        }
        return split;
    }

    /** Puts an entry among the sorted ones from {@code from} to {@code end}, which then reach one place further. */
    private void insert(int from, int end, long rank, int tag) {
        int at = end;
        for (; at > from && beats(rank, tag, ranks[at - 1], tags[at - 1]); at--) {
            ranks[at] = ranks[at - 1];
            tags[at] = tags[at - 1];
        }
        ranks[at] = rank;
        tags[at] = tag;
    }

    private static boolean beats(long rank, int tag, long otherRank, int otherTag) {
        return rank > otherRank || (rank == otherRank && tag < otherTag);
    }
}
