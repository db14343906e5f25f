package dev.himada.ops.search;

import dev.himada.internal.parallel.ParallelCall;
import dev.himada.internal.parallel.Partitioning;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.internal.parallel.Workers;

/** Searches each row of a matrix, on as many threads as the pool has, which may be one. */
final class ParallelRowSearch implements RowSearch<Object> {
    private final PiecewiseSearch<Object> search;
    private final Workers workers;
    private final ScratchPool<Call> calls = new ScratchPool<>(Call::new);

    ParallelRowSearch(PiecewiseSearch<Object> search, Workers workers) {
        this.search = search;
        this.workers = workers;
    }

    @Override
    public void find(Object in, long offset, long stride, int rows, int cols, int[] out) {
        if (workers.threads() == 1) {
            findAll(in, offset, stride, 0, rows, cols, out);
            return;
        }
        Call call = calls.take();
        call.operands(in, offset, in, 0, out, 0);
        call.stride = stride;
        call.cols = cols;
        call.share(workers, rows, Partitioning.size(rows, cols, 1, workers), false);
        calls.give(call);
    }

    private void findAll(Object in, long offset, long stride, int from, int to, int cols, int[] out) {
        Search<Object> kernel = search.upTo(cols);
        for (int row = from; row < to; row++) {
            out[row] = (int) kernel.find(in, offset + row * stride, cols, 0);
        }
    }

    private final class Call extends ParallelCall {
        long stride;
        int cols;

        @Override
        protected void run(int part, long first, long count) {
            findAll(a, aOffset, stride, (int) first, (int) (first + count), cols, (int[]) out);
        }
    }
}
