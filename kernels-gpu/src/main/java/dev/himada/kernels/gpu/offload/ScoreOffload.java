package dev.himada.kernels.gpu.offload;

import dev.himada.api.Metric;
import dev.himada.internal.Family;
import dev.himada.internal.device.Region;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.kernels.gpu.stream.GpuContext;
import dev.himada.kernels.gpu.stream.GpuKernels;
import dev.himada.kernels.gpu.stream.GpuStream;
import dev.himada.ops.score.ScoreKernel;
import java.util.BitSet;

/** Bulk scoring and top-k on host operands. The queries are uploaded once, and the candidates move in blocks. */
record ScoreOffload(GpuContext gpu, Family<?> family, Element element, Metric metric) implements ScoreKernel {
    /** Takes a block of rows on the device, which are the candidates from {@code first} on. */
    private interface RowConsumer {
        void take(GpuStream stream, long queries, GpuKernels.Rows rows, int first);
    }

    @Override
    public void score(
            Memory queries,
            long offset,
            long stride,
            int count,
            Corpus corpus,
            Memory out,
            long outOffset,
            long outStride) {
        Region all = Region.of(out, element, outOffset, outStride, count, corpus.candidates());
        scan(
                Region.of(queries, element, offset, stride, count, corpus.cols()),
                corpus,
                (stream, queryBuffer, rows, first) -> {
                    long scores = stream.borrow((long) count * rows.count());
                    GpuKernels.score(stream, metric, queryBuffer, count, rows, scores);
                    stream.download(scores, all.cols(first, rows.count()));
                });
        BitSet filter = corpus.filter();
        int[] ids = corpus.ids();
        for (int i = 0; filter != null && i < corpus.candidates(); i++) {
            if (!filter.get(ids == null ? i : ids[i])) {
                for (int query = 0; query < count; query++) {
                    element.set(out, outOffset + query * outStride + i, Double.NaN);
                }
            }
        }
    }

    @Override
    public int top(
            Memory queries, long offset, long stride, int count, Corpus corpus, int k, int[] ids, Object scores) {
        int wanted = Math.min(k, corpus.candidates());
        if (wanted == 0) {
            return 0;
        }
        TopKSelection selection = new TopKSelection(element, metric, count, wanted, corpus.ids(), corpus.filter());
        scan(Region.of(queries, element, offset, stride, count, corpus.cols()), corpus, selection::rank);
        return selection.drain(k, ids, scores);
    }

    private void scan(Region queries, Corpus corpus, RowConsumer block) {
        Element type = corpus.bytes() ? Element.I8 : element;
        Region rows = Region.of(corpus.memory(), type, corpus.offset(), corpus.stride(), corpus.rows(), corpus.cols())
                .gather(corpus.ids(), corpus.candidates());
        Memory stored = metric == Metric.COSINE ? corpus.norms() : null;
        Region norms = stored == null
                ? null
                : Region.of(stored, element, corpus.normsOffset(), 1, corpus.rows(), 1)
                        .gather(corpus.ids(), corpus.candidates());
        long step = Pipeline.step(element, Math.max(corpus.cols(), queries.rows()));
        Pipeline.run(gpu, family, corpus.candidates(), step, common -> {
            long queryBuffer = common.upload(queries);
            return (stream, first, count) -> {
                GpuKernels.Rows candidates = new GpuKernels.Rows(
                        stream.upload(rows.rows(first, count)),
                        corpus.bytes(),
                        0,
                        (int) count,
                        corpus.cols(),
                        norms == null ? 0 : stream.upload(norms.rows(first, count)));
                block.take(stream, queryBuffer, candidates, (int) first);
            };
        });
    }
}
