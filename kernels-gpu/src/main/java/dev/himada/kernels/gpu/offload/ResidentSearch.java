package dev.himada.kernels.gpu.offload;

import dev.himada.internal.device.BufferPool;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.kernels.gpu.stream.GpuContext;
import dev.himada.kernels.gpu.stream.GpuStream;
import dev.himada.kernels.gpu.stream.ProductScreen;
import dev.himada.ops.device.Residence;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The top-k of resident rows. Their codes are kept until the rows change, or until their memory is needed, so that the next search reads
 * half as much. The device's lock guards it.
 */
final class ResidentSearch {
    /** The most scores that a top-k holds at once. */
    private static final int SCORES = 1 << 28;

    /** A top-k with at most this many scores does not ask the driver how much memory is free. */
    private static final int FEW_SCORES = 1 << 20;

    /** The tensor cores are fastest when the rows of a product are aligned, so a long block has a multiple of this many. */
    private static final int ALIGNED = 8;

    private static final int LONG_BLOCK = 1 << 16;

    private record Kept(Residence.Buffer of, BufferPool.Lease<Long> norms, BufferPool.Lease<Long> codes) {}

    private final GpuContext gpu;

    /** By the memory of the rows. */
    private final IdentityHashMap<Object, Kept> kept = new IdentityHashMap<>();

    ResidentSearch(GpuContext gpu) {
        this.gpu = gpu;
        gpu.reclaim = () -> {
            boolean any = !kept.isEmpty();
            List.copyOf(kept.values()).forEach(one -> forget(one.of));
            return any;
        };
    }

    /** Drops the codes of rows that are about to change. No queued work reads them, since a search waits for its own. */
    void forget(Residence.Buffer rows) {
        free(kept.remove(rows.memory()));
    }

    private void free(@Nullable Kept codes) {
        if (codes != null) {
            gpu.buffers.give(codes.norms);
            gpu.buffers.give(codes.codes);
        }
    }

    /** Ranks a corpus in blocks that fit the free memory. */
    void rank(
            GpuStream stream,
            TopKSelection selection,
            Residence.Buffer queries,
            Residence.Buffer corpus,
            boolean coded) {
        // They are taken out meanwhile, so that a shortage cannot free them.
        Kept codes = coded ? take(stream, corpus) : null;
        try {
            // Halves may be widened, and rows whose codes are not kept may get new ones.
            long perRow =
                    (long) queries.rows() + (corpus.halves() != null || (coded && codes == null) ? corpus.width() : 0);
            long all = perRow * corpus.rows();
            // Picking from a block may take twice its memory again.
            long held = all <= FEW_SCORES
                    ? all
                    : Math.min(SCORES, freeBytes() / 4 / stream.element().bytes());
            for (int first = 0, count; first < corpus.rows(); first += count) {
                count = Math.clamp(held / perRow, 1, corpus.rows() - first);
                count -= count >= LONG_BLOCK && queries.rows() > 1 ? count % ALIGNED : 0;
                selection.rank(
                        stream,
                        GpuResidence.at(queries),
                        GpuResidence.rows(corpus, first, count),
                        codes == null
                                ? null
                                : new ProductScreen.Coded(codes.norms.memory(), codes.codes.memory(), first),
                        first);
                stream.finish();
            }
        } catch (RuntimeException | Error e) {
            stream.abandon();
            free(codes);
            throw e;
        }
        if (codes != null) {
            kept.put(corpus.memory(), codes);
        }
    }

    /** Returns the codes of a corpus, or null if new ones would take more than a quarter of the free memory. */
    private @Nullable Kept take(GpuStream stream, Residence.Buffer corpus) {
        Kept codes = kept.remove(corpus.memory());
        if (codes != null && codes.of.equals(corpus)) {
            return codes;
        }
        free(codes);
        long bytes = corpus.length() * Short.BYTES;
        if (bytes > freeBytes() / 4) {
            return null;
        }
        BufferPool.Lease<Long> norms = gpu.take(stream.element().bytes(corpus.rows()));
        try {
            codes = new Kept(corpus, norms, gpu.take(bytes));
            ProductScreen.code(
                    stream, GpuResidence.rows(corpus, 0, corpus.rows()), norms.memory(), codes.codes.memory());
            return codes;
        } catch (DeviceFailure e) {
            gpu.buffers.give(norms);
            free(codes);
            throw e;
        }
    }

    long freeBytes() {
        return gpu.buffers.available(gpu.driver.freeBytes());
    }
}
