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
import dev.himada.ops.score.SearchRequest;
import java.util.BitSet;

/**
 * Bulk scoring and top-k on host operands. The queries are uploaded once, and the candidates move in blocks.
 */
record ScoreOffload(GpuContext gpu, Family<?> family, Element element, GpuForm form) implements ScoreKernel {
    /** Takes a block of rows on the device, which are the candidates from {@code first} on. */
    private interface RowConsumer {
        void take(GpuStream stream, long queries, GpuKernels.Rows rows, int first);
    }

    @Override
    public void run(SearchRequest request) {
        Corpus corpus = request.corpus;
        int count = request.count;
        if (request.k > 0) {
            TopKSelection selection =
                    new TopKSelection(element, request.metric, count, request.k, corpus.ids(), corpus.filter(), form);
            scan(request, (stream, queries, rows, first) -> selection.rank(stream, queries, rows, null, first));
            request.found = selection.drain((int) request.scoresStride, request.ids, request.scores);
            return;
        }
        Region all = Region.of(
                request.scores, element, request.scoresOffset, request.scoresStride, count, corpus.candidates());
        scan(request, (stream, queries, rows, first) -> {
            long scores = stream.borrow((long) count * rows.count());
            GpuKernels.score(stream, request.metric, queries, count, rows, scores);
            stream.download(scores, all.cols(first, rows.count()));
        });
        BitSet filter = corpus.filter();
        int[] ids = corpus.ids();
        for (int i = 0; filter != null && i < corpus.candidates(); i++) {
            if (!filter.get(ids == null ? i : ids[i])) {
                request.fillWithNaN(element, 0, count, i, i + 1);
            }
        }
    }

    private void scan(SearchRequest request, RowConsumer block) {
        Corpus corpus = request.corpus;
        Region queries =
                Region.of(request.queries, element, request.offset(0), request.stride, request.count, corpus.cols());
        Element type = corpus.rowType(element);
        Region rows = Region.of(corpus.memory(), type, corpus.offset(), corpus.stride(), corpus.rows(), corpus.cols())
                .gather(corpus.ids(), corpus.candidates());
        Memory stored = request.metric == Metric.COSINE ? corpus.norms() : null;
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
                        null,
                        0,
                        (int) count,
                        corpus.cols(),
                        norms == null ? 0 : stream.upload(norms.rows(first, count)));
                block.take(stream, queryBuffer, candidates, (int) first);
            };
        });
    }
}
