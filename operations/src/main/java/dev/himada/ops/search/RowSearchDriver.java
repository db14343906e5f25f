package dev.himada.ops.search;

import static dev.himada.ops.base.IsaKernels.PIECE;

import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.RangeCall;
import dev.himada.ops.base.RangeDriver;
import org.jspecify.annotations.Nullable;

/** Searches each row of a matrix, on one thread for each row. */
record RowSearchDriver(RowSearch.@Nullable Fused<Object> fused, SearchDriver search, Workers workers)
        implements RowSearch<Object>, RangeDriver {
    @Override
    public void find(Object in, long offset, long stride, int rows, int cols, int[] out) {
        if (workers.shares(rows, 1)) {
            long partSize = workers.partSize(rows, cols, 1);
            RangeCall.on(in, offset).into(out, 0).rowsOf(cols, stride, 1).run(this, workers, rows, partSize, partSize);
        } else {
            findAll(in, offset, stride, 0, rows, cols, out);
        }
    }

    @Override
    public long piece(RangeCall call, long first, long count) {
        findAll(call.a, call.aOffset, call.aStride, (int) first, (int) (first + count), call.cols, (int[]) call.out);
        return 0;
    }

    private void findAll(Object in, long offset, long stride, int from, int to, long cols, int[] out) {
        if (fused != null && cols <= PIECE) {
            // A row costs at least as much as a vector does, however short it is.
            int piece = PIECE / (int) Math.max(cols, 16);
            for (long row = from; row < to; row += piece) {
                fused.find(
                        in, offset + row * stride, stride, (int) Math.min(to - row, piece), (int) cols, out, (int) row);
            }
            return;
        }
        Search<Object> kernel = search.upTo(cols);
        for (int row = from; row < to; row++) {
            out[row] = (int) kernel.find(in, offset + row * stride, cols, 0);
        }
    }
}
