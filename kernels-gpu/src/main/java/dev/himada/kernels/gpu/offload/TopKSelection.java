package dev.himada.kernels.gpu.offload;

import dev.himada.api.Metric;
import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.DeviceCode;
import dev.himada.kernels.gpu.stream.GpuKernels;
import dev.himada.kernels.gpu.stream.GpuStream;
import dev.himada.kernels.gpu.stream.ProductScreen;
import dev.himada.ops.topk.BestRows;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The search pipeline on a GPU. The device bounds and scores a block of rows, and picks the best of each segment. Its picks then go
 * to the selection that the CPU uses.
 */
final class TopKSelection {
    /** The device selects one row at a time, so for a larger k it is quicker to download every score. */
    private static final int MAX_DEVICE_K = DeviceCode.constant("BEST_MOST_K");

    private final Element element;
    private final Metric metric;
    private final int queries;
    private final int k;
    private final int @Nullable [] ids;
    private final @Nullable BitSet filter;
    private GpuForm form;
    private final BestRows best = new BestRows();

    /** Takes a k from 1 to the number of candidates. */
    TopKSelection(
            Element element,
            Metric metric,
            int queries,
            int k,
            int @Nullable [] ids,
            @Nullable BitSet filter,
            GpuForm form) {
        this.form = form;
        this.element = element;
        this.metric = metric;
        this.queries = queries;
        this.k = k;
        this.ids = ids;
        this.filter = filter;
        best.reset(metric, queries, k);
    }

    /**
     * Queues the scoring and ranking of some rows, which are the candidates from {@code first} on. A screen that rules out too little gives
     * way, for the rest of the search, to a tighter one or to none.
     *
     * @param kept their norms and codes, if those are at hand
     */
    void rank(GpuStream stream, long queryBuffer, GpuKernels.Rows rows, ProductScreen.@Nullable Coded kept, int first) {
        int count = rows.count();
        while (!rows.ofBytes()
                && ProductScreen.applies(rows.cols(), count, k)
                && (form == GpuForm.CODED
                        || (form == GpuForm.USUAL && (queries >= GpuForm.SCREENED_QUERIES || rows.halves() != null)))) {
            boolean narrow = form == GpuForm.CODED;
            ProductScreen.Coded coded = narrow && kept != null ? kept : ProductScreen.code(stream, rows, narrow);
            if (new ProductScreen(stream, metric, queryBuffer, queries, rows, coded, accepted(first, count), k)
                    .select((query, position, score) -> best.offer(query, id(first + position), score))) {
                return;
            }
            form = narrow ? GpuForm.USUAL : GpuForm.UNSCREENED;
        }
        // The device breaks ties by position and cannot filter, so ids and filters are handled on the host.
        boolean picksOnDevice = k <= MAX_DEVICE_K && ids == null && filter == null;
        int picks = Math.min(k, count);
        long scores = stream.borrow((long) queries * count);
        GpuKernels.scoreExactly(stream, metric, queryBuffer, queries, rows, scores);
        if (picksOnDevice) {
            long pairs = GpuKernels.best(stream, scores, queries, count, BestRows.sign(metric), picks);
            takePicks(stream, pairs, first, count, picks);
        } else {
            stream.download(
                    scores, 0, (long) count * queries * element.bytes(), pinned -> offerAll(pinned, first, count));
        }
    }

    private int id(int candidate) {
        return ids == null ? candidate : ids[candidate];
    }

    /** Returns the positions in a block that the filter accepts, or null if there is none. */
    private @Nullable BitSet accepted(int first, int count) {
        if (filter == null || ids == null) {
            return filter == null ? null : filter.get(first, first + count);
        }
        BitSet positions = new BitSet(count);
        for (int i = 0; i < count; i++) {
            positions.set(i, filter.get(ids[first + i]));
        }
        return positions;
    }

    private void takePicks(GpuStream stream, long pairs, int first, int count, int picks) {
        int segment = GpuKernels.BEST_SEGMENT;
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
                int id = id(first + i);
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
