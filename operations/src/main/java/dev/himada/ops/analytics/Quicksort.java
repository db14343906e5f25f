package dev.himada.ops.analytics;

import dev.himada.api.Storage;
import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.IsaKernels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/**
 * Sorts with vector microkernels, which know neither NaN nor −0. Those are counted and put back at the end. A range that is
 * longer than a piece is partitioned a piece at a time, and the keys that are then on the wrong side are exchanged.
 */
public final class Quicksort implements Routine {
    private static final int PIECE = IsaKernels.PIECE;
    private static final int SAMPLES = 31;

    private final RoutineContext context;
    private final BlockKernel keys;
    private final BlockKernel partition;
    private final BlockKernel sort;
    private final BlockKernel swap;

    private Quicksort(RoutineContext context) {
        this.context = context;
        this.keys = context.factory.load(BlockKernel.Op.SORT_KEYS, context.storage);
        this.partition = context.factory.load(BlockKernel.Op.PARTITION, context.storage);
        this.sort = context.factory.load(BlockKernel.Op.SORT, context.storage);
        this.swap = context.factory.load(BlockKernel.Op.SWAP, context.storage);
    }

    /** Returns this sort if the set has its microkernels, and otherwise the JDK's. */
    public static Routine of(RoutineContext context) {
        return context.factory.has(BlockKernel.Op.SORT)
                ? new Quicksort(context)
                : (in, other, indices, out) -> {
                    Block array = out.memory().array != null ? out : context.scratch(1, in.cols());
                    context.copy(in, array);
                    int from = (int) array.offset();
                    if (array.memory().array instanceof float[] floats) {
                        Arrays.sort(floats, from, from + (int) in.cols());
                    } else {
                        Arrays.sort((double[]) array.memory().base(Storage.HEAP), from, from + (int) in.cols());
                    }
                    context.copy(array, out);
                    return 0;
                };
    }

    @Override
    public double run(Block in, Block other, int[] indices, Block out) {
        long n = in.cols();
        if (n <= PIECE) {
            long specials = n == 0 ? 0 : keys.run(in, in, out, 0);
            sort.run(out, out, out, 0);
            restore(out, specials >>> Integer.SIZE, (int) specials);
            return 0;
        }
        Workers workers = context.workersFor(in, out);
        long specials = workers.fold(
                n,
                workers.partSize(n, 1, PIECE),
                PIECE,
                (first, end) -> keys.run(piece(in, first, end), in, piece(out, first, end), 0));
        if (workers.threads() == 1) {
            sortAlone(out);
        } else {
            List<Block> ranges = new ArrayList<>();
            split(out, Math.max(PIECE, n / workers.threads() / Workers.PARTS_PER_THREAD), workers, ranges::add);
            long partSize = workers.partSize(ranges.size(), (double) n, 1);
            workers.run(ranges.size(), partSize, 1, (index, end) -> sortAlone(ranges.get((int) index)));
        }
        restore(out, specials >>> Integer.SIZE, (int) specials);
        return 0;
    }

    private static Block piece(Block vector, long first, long end) {
        return vector.part(0, first, 1, end - first);
    }

    private void sortAlone(Block range) {
        split(range, PIECE, Workers.NONE, piece -> sort.run(piece, piece, piece, 0));
    }

    /** Cuts a range into ones of at most this length that remain to be sorted. */
    private void split(Block whole, long longest, Workers workers, Consumer<Block> unsorted) {
        Block range = whole;
        while (range.cols() > longest) {
            double pivot = pivot(range);
            long below = partition(range, pivot, workers);
            if (below > 0) {
                split(range.part(0, 0, 1, below), longest, workers, unsorted);
            } else if (pivot == Double.POSITIVE_INFINITY) {
                return;
            } else {
                // The pivot is the least key, so its copies are in place once they are at the front.
                below = partition(
                        range,
                        context.element == Element.F32 ? Math.nextUp((float) pivot) : Math.nextUp(pivot),
                        workers);
            }
            range = range.part(0, below, 1, range.cols() - below);
        }
        if (range.cols() > 1) {
            unsorted.accept(range);
        }
    }

    private double pivot(Block range) {
        double[] samples = new double[SAMPLES];
        Arrays.setAll(
                samples, i -> context.get(range, 0, ThreadLocalRandom.current().nextLong(range.cols())));
        Arrays.sort(samples);
        return samples[SAMPLES / 2];
    }

    private long partition(Block range, double pivot, Workers workers) {
        long n = range.cols();
        long[] splits = new long[(int) Math.ceilDiv(n, PIECE)];
        workers.run(n, workers.partSize(n, 1, PIECE), PIECE, (first, end) -> {
            Block piece = piece(range, first, end);
            splits[(int) (first / PIECE)] = first + partition.run(piece, piece, piece, pivot);
        });
        // The high keys of the first pieces change places with the low keys of the last, until the two meet.
        int left = 0;
        int right = splits.length - 1;
        while (left < right) {
            long high = (left + 1L) * PIECE - splits[left];
            long low = splits[right] - (long) right * PIECE;
            long count = Math.min(high, low);
            splits[right] -= count;
            if (count > 0) {
                swap.run(range.part(0, splits[left], 1, count), range, range.part(0, splits[right], 1, count), 0);
            }
            splits[left] += count;
            if (count == high) {
                left++;
            } else {
                right--;
            }
        }
        return splits[left];
    }

    private void restore(Block sorted, long nans, int negativeZeros) {
        for (long i = sorted.cols() - nans; i < sorted.cols(); i++) {
            context.set(sorted, 0, i, Double.NaN);
        }
        long zero = 0;
        for (long step = Long.highestOneBit(sorted.cols()); negativeZeros > 0 && step > 0; step /= 2) {
            zero += zero + step <= sorted.cols() && context.get(sorted, 0, zero + step - 1) < 0 ? step : 0;
        }
        for (int i = 0; i < negativeZeros; i++) {
            context.set(sorted, 0, zero + i, -0.0);
        }
    }
}
