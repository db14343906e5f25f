package dev.himada.kernels.gpu.offload;

import dev.himada.api.Metric;
import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.stream.GpuKernels;
import dev.himada.kernels.gpu.stream.GpuStream;
import dev.himada.ops.search.TopKSelector;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the best k rows for each query, from blocks of rows on the device. */
final class TopKSelection {
    /** The device selects one row at a time, so for a larger k it is quicker to download every score. */
    private static final int MAX_DEVICE_K = 128;

    private static final int SCREENED_QUERIES = 8;

    private final Element element;
    private final Metric metric;
    private final double sign;
    private final int k;
    private final int @Nullable [] ids;
    private final @Nullable BitSet filter;
    private final TopKSelector[] selectors;

    /** Takes a k from 1 to the number of candidates. */
    TopKSelection(Element element, Metric metric, int queries, int k, int @Nullable [] ids, @Nullable BitSet filter) {
        this.element = element;
        this.metric = metric;
        this.sign = metric == Metric.SQUARED_DISTANCE ? -1 : 1;
        this.k = k;
        this.ids = ids;
        this.filter = filter;
        this.selectors = Stream.generate(TopKSelector::new).limit(queries).toArray(TopKSelector[]::new);
        Stream.of(selectors).forEach(selector -> selector.reset(k));
    }

    /** Queues the scoring and ranking of some rows, which are the candidates from {@code first} on. */
    void rank(GpuStream stream, long queries, GpuKernels.Rows rows, int first) {
        int count = rows.count();
        int picks = Math.min(k, count);
        if (onDevice() && screens(rows)) {
            long pairs = GpuKernels.screen(stream, metric, queries, selectors.length, rows, picks);
            takePicks(stream, pairs, first, count, GpuKernels.SCREEN_SEGMENT, picks);
            return;
        }
        long scores = stream.borrow((long) selectors.length * count);
        GpuKernels.score(stream, metric, queries, selectors.length, rows, scores);
        rankScores(stream, scores, first, count);
    }

    /** The device breaks ties by position and cannot filter, so ids and filters are handled on the host. */
    private boolean onDevice() {
        return k <= MAX_DEVICE_K && ids == null && filter == null;
    }

    /** Queues the ranking of a row of scores for each query. */
    void rankScores(GpuStream stream, long scores, int first, int count) {
        int picks = Math.min(k, count);
        if (onDevice()) {
            long pairs = GpuKernels.best(stream, scores, selectors.length, count, sign, picks);
            takePicks(stream, pairs, first, count, GpuKernels.BEST_SEGMENT, picks);
        } else {
            stream.download(
                    scores,
                    0,
                    (long) count * selectors.length * element.bytes(),
                    pinned -> offerAll(pinned, first, count));
        }
    }

    /** Returns whether a matrix product is expected to rule out enough rows to pay for itself. */
    private boolean screens(GpuKernels.Rows rows) {
        return selectors.length >= SCREENED_QUERIES
                && rows.count() >= 16 * k
                && rows.cols() >= 8
                && rows.cols() <= 1 << 16
                && !rows.ofBytes()
                && rows.norms() == 0;
    }

    private void takePicks(GpuStream stream, long pairs, int first, int count, int segment, int picks) {
        int segments = Math.ceilDiv(count, segment);
        stream.download(pairs, 0, 2L * segments * picks * selectors.length * element.bytes(), pinned -> {
            for (int query = 0; query < selectors.length; query++) {
                for (int i = 0; i < segments; i++) {
                    offerPicks(
                            selectors[query],
                            pinned,
                            2L * picks * ((long) query * segments + i),
                            picks,
                            first + i * segment);
                }
            }
        });
    }

    /** Offers the picks of one segment, which come best first. */
    private void offerPicks(TopKSelector selector, MemorySegment pairs, long start, int picks, int firstId) {
        for (long at = start; at < start + 2L * picks; at += 2) {
            int place = (int) GpuKernels.get(element, pairs, at);
            double key = sign * GpuKernels.get(element, pairs, at + 1);
            if (place < 0 || key < selector.threshold()) {
                return;
            }
            selector.offer(key, firstId + place);
        }
    }

    private void offerAll(MemorySegment scores, int first, int count) {
        for (int query = 0; query < selectors.length; query++) {
            for (int i = 0; i < count; i++) {
                int id = ids == null ? first + i : ids[first + i];
                if (filter == null || filter.get(id)) {
                    selectors[query].offer(sign * GpuKernels.get(element, scores, (long) query * count + i), id);
                }
            }
        }
    }

    /** Writes the best of each query, {@code stride} entries apart, and returns how many each has. */
    int drain(int stride, int[] idsOut, Object scoresOut) {
        int found = 0;
        for (int query = 0; query < selectors.length; query++) {
            found = selectors[query].drain(element, sign, idsOut, scoresOut, query * stride);
        }
        return found;
    }
}
