package dev.himada.kernels.gpu.offload;

import dev.himada.api.Metric;
import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.DeviceCode;
import dev.himada.kernels.gpu.stream.GpuKernels;
import dev.himada.kernels.gpu.stream.GpuStream;
import dev.himada.ops.topk.BestRows;
import dev.himada.ops.topk.Bounds;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The search pipeline on a GPU. The device bounds and scores a block of rows, and picks the best of each segment. Its picks then go
 * to the selection that the CPU uses.
 */
final class TopKSelection {
    /** The device selects one row at a time, so for a larger k it is quicker to download every score. */
    private static final int MAX_DEVICE_K = DeviceCode.constant("SCREEN_MOST_K");

    private static final int SCREENED_QUERIES = 8;

    private final Element element;
    private final Metric metric;
    private final int queries;
    private final int k;
    private final int @Nullable [] ids;
    private final @Nullable BitSet filter;
    private final boolean screens;
    private final BestRows best = new BestRows();

    /** Takes a k from 1 to the number of candidates. */
    TopKSelection(
            Element element,
            Metric metric,
            int queries,
            int k,
            int @Nullable [] ids,
            @Nullable BitSet filter,
            boolean screens) {
        this.screens = screens;
        this.element = element;
        this.metric = metric;
        this.queries = queries;
        this.k = k;
        this.ids = ids;
        this.filter = filter;
        best.reset(metric, queries, k);
    }

    /** Queues the scoring and ranking of some rows, which are the candidates from {@code first} on. */
    void rank(GpuStream stream, long queryBuffer, GpuKernels.Rows rows, int first) {
        int count = rows.count();
        // The device breaks ties by position and cannot filter, so ids and filters are handled on the host.
        boolean picksOnDevice = k <= MAX_DEVICE_K && ids == null && filter == null;
        int picks = Math.min(k, count);
        if (screens && picksOnDevice && rows.arePlain() && screenApplies(queries, rows.cols(), count, k)) {
            long pairs = GpuKernels.screen(stream, metric, queryBuffer, queries, rows, picks);
            takePicks(stream, pairs, first, count, GpuKernels.SCREEN_SEGMENT, picks);
            return;
        }
        long scores = stream.borrow((long) queries * count);
        GpuKernels.score(stream, metric, queryBuffer, queries, rows, scores);
        if (picksOnDevice) {
            long pairs = GpuKernels.best(stream, scores, queries, count, BestRows.sign(metric), picks);
            takePicks(stream, pairs, first, count, GpuKernels.BEST_SEGMENT, picks);
        } else {
            stream.download(
                    scores, 0, (long) count * queries * element.bytes(), pinned -> offerAll(pinned, first, count));
        }
    }

    /** Returns whether a matrix product can rule out enough of some float rows. */
    static boolean screenApplies(long queries, long cols, long rows, long k) {
        return queries >= SCREENED_QUERIES
                && k <= MAX_DEVICE_K
                && cols <= 1 << 16
                && Bounds.ruleOutEnough(cols, rows, k);
    }

    private void takePicks(GpuStream stream, long pairs, int first, int count, int segment, int picks) {
        int segments = Math.ceilDiv(count, segment);
        stream.download(pairs, 0, 2L * segments * picks * queries * element.bytes(), pinned -> {
            for (int query = 0; query < queries; query++) {
                for (int i = 0; i < segments; i++) {
                    offerPicks(query, pinned, 2L * picks * ((long) query * segments + i), picks, first + i * segment);
                }
            }
        });
    }

    /** Offers the picks of one segment, which come best first. */
    private void offerPicks(int query, MemorySegment pairs, long start, int picks, int firstId) {
        for (long at = start; at < start + 2L * picks; at += 2) {
            int place = (int) GpuKernels.get(element, pairs, at);
            if (place < 0 || !best.offer(query, firstId + place, GpuKernels.get(element, pairs, at + 1))) {
                return;
            }
        }
    }

    private void offerAll(MemorySegment scores, int first, int count) {
        for (int query = 0; query < queries; query++) {
            for (int i = 0; i < count; i++) {
                int id = ids == null ? first + i : ids[first + i];
                if (filter == null || filter.get(id)) {
                    best.offer(query, id, GpuKernels.get(element, scores, (long) query * count + i));
                }
            }
        }
    }

    /** Writes the best of each query, {@code stride} entries apart, and returns how many each has. */
    int drain(int stride, int[] idsOut, Object scoresOut) {
        return best.drain(element, idsOut, scoresOut, 0, stride);
    }
}
