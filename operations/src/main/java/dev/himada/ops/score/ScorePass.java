package dev.himada.ops.score;

import dev.himada.api.Metric;
import dev.himada.spi.memory.Corpus;
import dev.himada.spi.memory.Element;
import dev.himada.spi.memory.Memory;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One thread's sweep of a group of queries over a range of candidates, a cache-sized block of rows at a time. */
final class ScorePass {
    /** The most queries in a group. They and a block of rows stay in the second-level cache together. */
    static final int GROUP = 64;

    private static final int BLOCK_BYTES = 128 << 10;

    /** The most places, of 12 bytes each, that the heaps of an idle pass may have together. */
    private static final int KEPT_PLACES = 1 << 16;

    private final ScoreBlock block = new ScoreBlock();

    /** The candidate that each row of the block is. */
    private final int[] positions = new int[ScoreBlock.ROWS];

    private final CosineScores cosines = new CosineScores();
    private final @Nullable TopKHeap[] heaps = new TopKHeap[GROUP];

    private long heapPlaces;

    TopKHeap heap(int query) {
        TopKHeap heap = heaps[query];
        if (heap == null) {
            heap = new TopKHeap();
            heaps[query] = heap;
        }
        return heap;
    }

    /** Lets go of the heaps if they are too large to keep for the next call. */
    void dropLargeHeaps() {
        if (heapPlaces > KEPT_PLACES) {
            Arrays.fill(heaps, null);
            heapPlaces = 0;
        }
    }

    /** Sweeps, into {@code out} if there is one, and else into heaps of {@code k} places. */
    void sweep(
            Scoring scoring,
            Memory queries,
            long offset,
            long stride,
            int count,
            Corpus corpus,
            int from,
            int to,
            @Nullable Memory out,
            long outOffset,
            long outStride,
            int k) {
        boolean cosine = scoring.metric() == Metric.COSINE;
        if (cosine) {
            cosines.takeQueries(scoring, queries, offset, stride, count, corpus.cols());
        }
        for (int q = 0; q < count; q++) {
            if (out == null) {
                heapPlaces += heap(q).reset(k);
            } else if (corpus.filter() != null) {
                for (int position = from; position < to; position++) {
                    scoring.element().set(out, outOffset + q * outStride + position, Double.NaN);
                }
            }
        }
        long rowBytes = Math.max(1L, (long) corpus.cols() * scoring.element().bytes());
        int limit = Math.clamp((BLOCK_BYTES / rowBytes) & -8, 8, ScoreBlock.ROWS);
        int rows;
        for (int next = from; (rows = gather(corpus, next, to, limit)) > 0; next = positions[rows - 1] + 1) {
            for (int first = 0; first < count; first += ScoreBlock.QUERIES) {
                int some = Math.min(count - first, ScoreBlock.QUERIES);
                boolean needsNorms = cosine && first == 0;
                if (corpus.cols() == 0) {
                    Arrays.fill(block.scores, 0);
                } else {
                    (needsNorms && corpus.norms() == null ? scoring.withNorms() : scoring.plain())
                            .score(
                                    queries,
                                    offset + first * stride,
                                    stride,
                                    some,
                                    corpus.memory(),
                                    corpus.offset(),
                                    corpus.stride(),
                                    corpus.cols(),
                                    rows,
                                    block);
                }
                if (needsNorms) {
                    cosines.takeRows(scoring.element(), corpus, block, rows);
                }
                for (int q = first; q < first + some; q++) {
                    int start = (q - first) * ScoreBlock.ROWS;
                    if (cosine) {
                        cosines.finish(scoring.element(), q, queries, offset + q * stride, corpus, block, start, rows);
                    }
                    if (out != null) {
                        store(scoring.element(), start, rows, out, outOffset + q * outStride);
                    } else {
                        rank(scoring.sign(), start, rows, heap(q));
                    }
                }
            }
        }
    }

    /** Fills the block with the next candidates that the filter accepts, and returns how many. */
    private int gather(Corpus corpus, int from, int to, int limit) {
        int[] ids = corpus.ids();
        BitSet filter = corpus.filter();
        if (ids == null && filter == null) {
            int all = Math.min(to - from, limit);
            for (int i = 0; i < all; i++) {
                positions[i] = from + i;
                block.ids[i] = from + i;
            }
            return all;
        }
        int rows = 0;
        for (int position = from; position < to && rows < limit; position++) {
            if (ids == null && filter != null) {
                position = filter.nextSetBit(position);
                if (position < 0 || position >= to) {
                    break;
                }
            }
            // Checked again here, because native code must not be handed an id that another thread has since changed.
            int id = ids == null ? position : Objects.checkIndex(ids[position], corpus.rows());
            if (filter == null || filter.get(id)) {
                positions[rows] = position;
                block.ids[rows++] = id;
            }
        }
        return rows;
    }

    private void store(Element element, int start, int rows, Memory out, long outOffset) {
        double[] scores = block.scores;
        boolean unbroken = positions[rows - 1] - positions[0] == rows - 1;
        if (unbroken && out.array instanceof float[] floats) {
            int first = (int) outOffset + positions[0];
            for (int i = 0; i < rows; i++) {
                floats[first + i] = (float) scores[start + i];
            }
        } else if (unbroken && out.array instanceof double[] doubles) {
            System.arraycopy(scores, start, doubles, (int) outOffset + positions[0], rows);
        } else {
            for (int i = 0; i < rows; i++) {
                element.set(out, outOffset + positions[i], scores[start + i]);
            }
        }
    }

    private void rank(double sign, int start, int rows, TopKHeap heap) {
        double[] scores = block.scores;

        double threshold = heap.threshold();
        for (int i = 0; i < rows; i++) {
            double key = sign * scores[start + i];
            if (!(key < threshold)) {
                heap.offer(key, block.ids[i]);
                threshold = heap.threshold();
            }
        }
    }
}
