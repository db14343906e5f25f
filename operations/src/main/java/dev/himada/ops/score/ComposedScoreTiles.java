package dev.himada.ops.score;

import static dev.himada.ops.base.IsaKernels.PIECE;

import dev.himada.api.Storage;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.ops.reduce.Reduction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Scores each pair by one call of a reduction, for rows of any length. This is the deterministic order.
 *
 * @param pair the dot product or the squared distance, on the bases of {@code storage}
 * @param widening converts rows of bytes, or is null if they are of the queries' type
 */
record ComposedScoreTiles(
        Element element,
        Storage storage,
        Reduction<Object> pair,
        boolean norms,
        @Nullable Widening widening) implements ScoreTiles {
    private static final List<ScratchPool<Memory>> WIDENED = List.of(
            ScratchPool.shared(() -> Memory.onHeap(Element.F32, PIECE), null),
            ScratchPool.shared(() -> Memory.onHeap(Element.F64, PIECE), null));

    @Override
    public void score(Memory queries, long offset, long stride, int count, Corpus corpus, RowBlock block) {
        Memory rows = corpus.memory();
        int cols = corpus.cols();
        Memory source = widening == null ? rows : WIDENED.get(element.ordinal()).take();
        Object query = queries.base(storage);
        Object row = source.base(storage);
        int step = widening == null ? cols : PIECE;
        for (int i = 0; i < block.size; i++) {
            for (long done = 0; done < cols; done += step) {
                int n = (int) Math.min(cols - done, step);
                long at = corpus.start(block.ids[i]) + done;
                if (widening != null) {
                    widening.widen(rows, at, source, n);
                    at = 0;
                }
                for (int q = 0; q < count; q++) {
                    add(block, q * RowBlock.ROWS + i, done, pair.reduce(query, offset + q * stride + done, row, at, n));
                }
                if (norms) {
                    add(block, RowBlock.NORMS + i, done, pair.reduce(row, at, row, at, n));
                }
            }
        }
        if (widening != null) {
            WIDENED.get(element.ordinal()).give(source);
        }
    }

    private void add(RowBlock block, int index, long done, double term) {
        block.scores[index] = done == 0 ? term : element.round(block.scores[index] + term);
    }
}
