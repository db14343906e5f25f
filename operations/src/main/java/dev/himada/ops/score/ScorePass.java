package dev.himada.ops.score;

import dev.himada.api.Metric;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.search.TopKSelector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One thread's sweep of a group of queries over a range of candidates, a cache-sized block of rows at a time. */
final class ScorePass {
    /** The most queries in a group. */
    static final int GROUP = 64;

    /** The most places, of 12 bytes each, that the selectors and lists of an idle pass may have together. */
    private static final int KEPT_PLACES = 1 << 17;

    /** A long range is cut into 2 to this power of sections for a top-k. */
    private static final int SECTION_BITS = 4;

    private static final int LEAST_SECTION = 512;

    final QueryGroup group = new QueryGroup();
    private final ScoreBlock block = new ScoreBlock();

    /** The candidate that each row of the block is. */
    private final int[] positions = new int[ScoreBlock.ROWS];

    private final CosineScores cosines = new CosineScores();
    private final @Nullable TopKSelector[] selectors = new TopKSelector[GROUP];
    private @Nullable Shortlists shortlists;
    private @Nullable EncodedScores encoded;
    private long places;

    TopKSelector selector(int query) {
        TopKSelector selector = selectors[query];
        if (selector == null) {
            selector = new TopKSelector();
            selectors[query] = selector;
        }
        return selector;
    }

    /** Lets go of the operands, and of whatever is too large to keep for the next call. */
    void release() {
        group.clear();
        releaseEncoded();
        if (places > KEPT_PLACES) {
            free();
        }
    }

    private void releaseEncoded() {
        if (encoded != null) {
            encoded.release();
            encoded = null;
        }
    }

    void free() {
        Arrays.fill(selectors, null);
        if (shortlists != null) {
            shortlists.free();
            shortlists = null;
        }
        places = 0;
    }

    /** Writes a row of scores for each query of the group. */
    void score(int from, int to, Memory out, long outOffset, long outStride) {
        Element element = group.scoring.element();
        takeQueries();
        for (int q = 0; group.corpus.filter() != null && q < group.count; q++) {
            for (int position = from; position < to; position++) {
                element.set(out, outOffset + q * outStride + position, Double.NaN);
            }
        }
        int limit = group.rowsPerCall();
        int rows;
        for (int next = from; (rows = gather(group.corpus, next, to, limit)) > 0; next = positions[rows - 1] + 1) {
            for (int first = 0; first < group.count; first += ScoreBlock.QUERIES) {
                int some = Math.min(group.count - first, ScoreBlock.QUERIES);
                scoreBlock(first, some, rows, first == 0);
                for (int q = 0; q < some; q++) {
                    store(element, q * ScoreBlock.ROWS, rows, out, outOffset + (first + q) * outStride);
                }
            }
        }
    }

    /** Leaves the best k candidates of each query in its selector. If the pass resumes, those that it has compete too. */
    void select(int from, int to, int k, boolean resumes) {
        takeQueries();
        for (int q = 0; !resumes && q < group.count; q++) {
            places += selector(q).reset(k);
        }
        Screen screen = Shortlists.pays(group.count, group.corpus.cols(), to - from, k) ? group.scoring.screen() : null;
        if (screen != null) {
            places += shortlists().start(group, screen, k);
        }
        // In scores that rise with the row id, each row would displace another. The last section first, and the rest in
        // bit-reversed order, sets a high threshold early whichever way the scores run.
        int bits = to - from >= LEAST_SECTION << SECTION_BITS ? SECTION_BITS : 0;
        long length = Math.ceilDiv(to - from, 1 << bits);
        for (int turn = (1 << bits) - 1; turn >= 0; turn--) {
            long start = from + length * (Integer.reverse(turn) >>> -bits);
            selectAmong((int) start, (int) Math.min(start + length, to), screen);
        }
        if (screen != null) {
            shortlists().finish(group, block);
        }
    }

    private Shortlists shortlists() {
        if (shortlists == null) {
            shortlists = new Shortlists(this);
        }
        return shortlists;
    }

    private void selectAmong(int from, int to, @Nullable Screen screen) {
        for (int next = from; next < to; ) {
            boolean screens = screen != null && !shortlists().failing();
            int rows = gather(
                    group.corpus,
                    next,
                    to,
                    screens ? Shortlists.rowsPerCall(group.corpus.cols()) : group.rowsPerCall());
            if (rows == 0) {
                return;
            }
            next = positions[rows - 1] + 1;
            rows = screen == null ? rows : shortlists().dropCopies(group, block, rows);
            if (rows > 0 && screen != null && screens) {
                shortlists().screen(group, screen, block, rows);
            } else if (rows > 0) {
                rankBlock(0, group.count, rows);
                if (screen != null) {
                    shortlists().bypassed(group, rows);
                }
            }
        }
    }

    /** Scores the block's rows for some of the queries, and offers them to those queries' selectors. */
    void rankBlock(int firstQuery, int queries, int rows) {
        for (int done = 0; done < queries; done += ScoreBlock.QUERIES) {
            int some = Math.min(queries - done, ScoreBlock.QUERIES);
            scoreBlock(firstQuery + done, some, rows, done == 0);
            for (int q = 0; q < some; q++) {
                rank(group.scoring.sign(), q * ScoreBlock.ROWS, rows, selector(firstQuery + done + q));
            }
        }
    }

    private void takeQueries() {
        takeQueries(group.scoring, group.queries, group.offset, group.stride, group.count, group.corpus);
    }

    private void takeQueries(Scoring scoring, Memory queries, long offset, long stride, int count, Corpus corpus) {
        EncodedScores.Source source = scoring.encoded();
        if (source != null) {
            releaseEncoded();
            encoded = source.take(scoring.metric(), queries, offset, stride, count, corpus);
        } else if (scoring.metric() == Metric.COSINE) {
            cosines.takeQueries(scoring, queries, offset, stride, count, corpus.cols());
        }
    }

    private void scoreBlock(int first, int count, int rows, boolean newRows) {
        scoreBlock(group.scoring, group.queries, group.offset, group.stride, first, count, group.corpus, rows, newRows);
    }

    private void scoreBlock(
            Scoring scoring,
            Memory queries,
            long offset,
            long stride,
            int first,
            int count,
            Corpus corpus,
            int rows,
            boolean newRows) {
        if (encoded != null) {
            for (int q = count - 1; q >= 0; q--) {
                encoded.score(first + q, corpus, rows, block, q * ScoreBlock.ROWS);
            }
            return;
        }
        boolean cosine = scoring.metric() == Metric.COSINE;
        if (corpus.cols() == 0) {
            Arrays.fill(block.scores, 0);
        } else {
            (cosine && newRows && corpus.norms() == null ? scoring.withNorms() : scoring.plain())
                    .score(
                            queries,
                            offset + first * stride,
                            stride,
                            count,
                            corpus.memory(),
                            corpus.offset(),
                            corpus.stride(),
                            corpus.cols(),
                            rows,
                            block);
        }
        if (cosine && newRows) {
            cosines.takeRows(scoring.element(), corpus, block, rows);
        }
        for (int q = 0; cosine && q < count; q++) {
            cosines.finish(
                    scoring.element(),
                    first + q,
                    queries,
                    offset + (first + q) * stride,
                    corpus,
                    block,
                    q * ScoreBlock.ROWS,
                    rows);
        }
    }

    /** Does what {@link Scorer#scoreListed} does, for one block of an unfiltered corpus. It sets no field of the group. */
    void scoreListed(Scoring scoring, Memory query, long offset, Corpus corpus, int[] ids, int count, Object out) {
        for (int i = 0; i < count; i++) {
            block.ids[i] = Objects.checkIndex(ids[i], corpus.rows());
        }
        block.consecutive = false;
        takeQueries(scoring, query, offset, 0, 1, corpus);
        scoreBlock(scoring, query, offset, 0, 0, 1, corpus, count, true);
        releaseEncoded();
        copyScores(0, count, out, 0);
    }

    /** Fills the block with the next candidates that the filter accepts, and returns how many. */
    private int gather(Corpus corpus, int from, int to, int limit) {
        int[] ids = corpus.ids();
        BitSet filter = corpus.filter();
        block.consecutive = ids == null && filter == null;
        if (block.consecutive) {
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
        if (out.array != null && positions[rows - 1] - positions[0] == rows - 1) {
            copyScores(start, rows, out.array, (int) outOffset + positions[0]);
            return;
        }
        for (int i = 0; i < rows; i++) {
            element.set(out, outOffset + positions[i], block.scores[start + i]);
        }
    }

    private void copyScores(int start, int rows, Object array, int at) {
        if (array instanceof float[] floats) {
            for (int i = 0; i < rows; i++) {
                floats[at + i] = (float) block.scores[start + i];
            }
        } else {
            System.arraycopy(block.scores, start, array, at, rows);
        }
    }

    private void rank(double sign, int start, int rows, TopKSelector selector) {
        for (int i = 0; i < rows; i++) {
            if (selector.threshold() > Double.NEGATIVE_INFINITY) {
                i = nextPlacing(sign, start, i, rows, selector.threshold(), selector.thresholdId());
            }
            if (i < rows) {
                selector.offer(sign * block.scores[start + i], block.ids[i]);
            }
        }
    }

    /** The JIT unrolls this loop because it calls nothing. It passes over NaN and lost ties without a mispredicted branch. */
    private int nextPlacing(double sign, int start, int from, int to, double threshold, int thresholdId) {
        double[] scores = block.scores;
        for (int i = from; i < to; i++) {
            double key = sign * scores[start + i];
            if (key >= threshold && (key > threshold || block.ids[i] < thresholdId)) {
                return i;
            }
        }
        return to;
    }
}
