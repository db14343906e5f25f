package dev.himada.kernels.gpu.offload;

import dev.himada.api.Metric;
import dev.himada.kernels.gpu.stream.GpuKernels;
import dev.himada.kernels.gpu.stream.GpuStream;
import dev.himada.ops.score.TopKHeap;
import dev.himada.spi.memory.Element;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the best k rows for each query, from blocks of scores on the device. */
final class TopKSelection {
    /** The device selects one row at a time, so for a larger k it is quicker to download every score. */
    private static final int MAX_DEVICE_K = 128;

    private final Element element;
    private final double sign;
    private final int k;
    private final int @Nullable [] ids;
    private final @Nullable BitSet filter;
    private final TopKHeap[] heaps;

    /** Takes a k from 1 to the number of candidates. */
    TopKSelection(Element element, Metric metric, int queries, int k, int @Nullable [] ids, @Nullable BitSet filter) {
        this.element = element;
        this.sign = metric == Metric.SQUARED_DISTANCE ? -1 : 1;
        this.k = k;
        this.ids = ids;
        this.filter = filter;
        this.heaps = Stream.generate(TopKHeap::new).limit(queries).toArray(TopKHeap[]::new);
        Stream.of(heaps).forEach(heap -> heap.reset(k));
    }

    /** Queues the ranking of {@code count} candidates from {@code first} on, given a row of scores for each query. */
    void rank(GpuStream stream, long scores, int first, int count) {
        // The device breaks ties by position and cannot filter, so ids and filters are handled on the host.
        if (k <= MAX_DEVICE_K && ids == null && filter == null) {
            int picks = Math.min(k, count);
            long each = (long) Math.ceilDiv(count, GpuKernels.BEST_SEGMENT) * picks;
            long pairs = GpuKernels.best(stream, scores, heaps.length, count, sign, picks);
            stream.download(
                    pairs,
                    0,
                    2 * each * heaps.length * element.bytes(),
                    pinned -> offerPicks(pinned, first, each, picks));
        } else {
            stream.download(
                    scores, 0, (long) count * heaps.length * element.bytes(), pinned -> offerAll(pinned, first, count));
        }
    }

    private void offerPicks(MemorySegment pairs, int first, long each, int picks) {
        for (int query = 0; query < heaps.length; query++) {
            for (long pick = 0, at = 2L * query * each; pick < each; pick++, at += 2) {
                int place = (int) GpuKernels.get(element, pairs, at);
                if (place >= 0) {
                    int id = first + (int) (pick / picks) * GpuKernels.BEST_SEGMENT + place;
                    heaps[query].offer(sign * GpuKernels.get(element, pairs, at + 1), id);
                }
            }
        }
    }

    private void offerAll(MemorySegment scores, int first, int count) {
        for (int query = 0; query < heaps.length; query++) {
            for (int i = 0; i < count; i++) {
                int id = ids == null ? first + i : ids[first + i];
                if (filter == null || filter.get(id)) {
                    heaps[query].offer(sign * GpuKernels.get(element, scores, (long) query * count + i), id);
                }
            }
        }
    }

    /** Writes the best of each query, {@code stride} entries apart, and returns how many each has. */
    int drain(int stride, int[] idsOut, Object scoresOut) {
        int found = 0;
        for (int query = 0; query < heaps.length; query++) {
            found = heaps[query].drain(element, sign, idsOut, scoresOut, query * stride);
        }
        return found;
    }
}
