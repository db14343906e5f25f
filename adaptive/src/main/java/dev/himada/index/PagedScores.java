package dev.himada.index;

import dev.himada.api.Metric;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.RowScores;
import dev.himada.ops.score.ScoreKernel;

/** The exact scores of a segment's rows, which lie in several pages. The id of a row in a block is its position. */
record PagedScores(Segment<?, ?> segment, Metric metric, ScoreKernel kernel) implements RowScores.Source {
    @Override
    public Element element() {
        return Element.F32;
    }

    @Override
    public RowScores open(Memory queries, long offset, long stride, int count, Corpus corpus, RowBlock block) {
        return new OneThread();
    }

    private final class OneThread implements RowScores {
        private final int[] indices = new int[RowBlock.ROWS];
        private final float[] scores = new float[RowBlock.ROWS];

        /** Scores each run of rows that lie in one page by one call. */
        @Override
        public void score(
                Memory queries, long offset, long stride, int first, int count, Corpus corpus, RowBlock block) {
            for (int start = 0, rows; start < block.size; start += rows) {
                Page<?, ?> page = segment.page(segment.first() + block.ids[start]);
                rows = listRun(page, block, start);
                for (int q = 0; q < count; q++) {
                    long query = offset + (first + q) * stride;
                    kernel.scoreListed(Element.F32, metric, queries, query, page.corpus(0), indices, rows, scores);
                    for (int i = 0; i < rows; i++) {
                        block.scores[q * RowBlock.ROWS + start + i] = scores[i];
                    }
                }
            }
        }

        /** Lists the block's rows from {@code start} on, for as long as they lie in a page, and returns how many do. */
        private int listRun(Page<?, ?> page, RowBlock block, int start) {
            int rows = 0;
            for (; start + rows < block.size; rows++) {
                long index = segment.first() + block.ids[start + rows] - page.first;
                if (rows > 0 && (index < 0 || index >= page.count)) {
                    break;
                }
                indices[rows] = (int) index;
            }
            return rows;
        }
    }
}
