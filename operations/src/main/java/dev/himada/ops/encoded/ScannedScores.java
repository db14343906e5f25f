package dev.himada.ops.encoded;

import dev.himada.api.Metric;
import dev.himada.internal.encoding.Rounding;
import dev.himada.internal.encoding.RowReader;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.ops.reduce.ComposedCosine;
import dev.himada.ops.reduce.RescaledSums;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.RowScores;
import dev.himada.ops.score.ScoreTiles;
import java.util.Arrays;
import java.util.Objects;

/** Rounds a group of queries for a {@link RowScan}, and turns its sums into scores. */
@SuppressWarnings("NullAway") // The fields are set each time that this leaves the pool.
final class ScannedScores implements RowScores {

    private static final ScratchPool<ScannedScores> POOL =
            ScratchPool.shared(ScannedScores::new, scores -> scores.queries.free());

    /** An idle instance keeps room for this many bytes of queries at most. */
    private static final int KEPT_BYTES = 1 << 20;

    private final ScanQueries queries = new ScanQueries();
    private RoundedQuery[] rounded = {};
    private CentredQuery[] centred = {};
    private final BlockValues blockValues = new BlockValues();
    private float[] values = {};
    private byte[] codes = {};
    private RowScan.Op op;
    private RowScan scan;
    private Metric metric;

    /** The scores of one instruction set's scan, by one metric. */
    record OfScan(RowScan.Op op, RowScan scan, Metric metric) implements Source {
        @Override
        public Element element() {
            return Element.F32;
        }

        @Override
        public RowScores open(Memory queries, long offset, long stride, int count, Corpus corpus, RowBlock block) {
            return take(op, scan, metric, queries, offset, stride, count, Objects.requireNonNull(corpus.encoded()));
        }
    }

    /** Borrows an instance, and rounds a group of queries for some rows. */
    static ScannedScores take(
            RowScan.Op op,
            RowScan scan,
            Metric metric,
            Memory queries,
            long offset,
            long stride,
            int count,
            EncodedRows rows) {
        ScannedScores scores = POOL.take();
        scores.op = op;
        scores.scan = scan;
        scores.metric = metric;
        scores.round(queries, offset, stride, count, rows);
        return scores;
    }

    private void round(Memory memory, long offset, long stride, int count, EncodedRows rows) {
        int cols = rows.cols();
        queries.reset(op, count, cols);
        if (values.length <= cols) {
            values = new float[cols + 1];
            codes = new byte[cols + Byte.SIZE];
        }
        if (rounded.length < count) {
            rounded = new RoundedQuery[count];
            Arrays.setAll(rounded, q -> new RoundedQuery());
            centred = new CentredQuery[count];
            Arrays.setAll(centred, q -> new CentredQuery());
        }
        for (int q = 0; q < count; q++) {
            if (op == RowScan.Op.SCAN_HAMMING) {
                queries.setBits(q, memory, offset + q * stride, cols);
                continue;
            }
            RowReader.copy(Element.F32, memory, offset + q * stride, 1, cols, values);
            EncodedRows.Centring centring = rows.centring();
            if (centring != null) {
                centred[q].round(values, rows, centring, codes);
                queries.setCodes(q, op.format, codes, cols);
            } else if (op.format.scaled()) {
                rounded[q].round(values, rows, codes);
                queries.setCodes(q, op.format, codes, cols);
            } else {
                queries.setFloats(q, values, cols);
                rounded[q].norm = metric == Metric.COSINE ? Rounding.norm(values, cols) : 0;
            }
        }
    }

    @Override
    public void score(Memory memory, long offset, long stride, int first, int count, Corpus corpus, RowBlock block) {
        EncodedRows rows = Objects.requireNonNull(corpus.encoded());
        // A scan writes to the start of the block, so the query whose scores belong there goes last.
        for (int q = count - 1; q > 0; q--) {
            score(first + q, corpus, rows, block);
            System.arraycopy(block.scores, 0, block.scores, q * RowBlock.ROWS, block.size);
        }
        score(first, corpus, rows, block);
    }

    /** Writes one query's scores to the start of a block. Against the rows of a prefilter they are bounds on those of the corpus. */
    void score(int query, Corpus corpus, EncodedRows rows, RowBlock block) {
        int count = block.size;
        ScoreTiles.Op sum = op.format.scaled() || metric == Metric.DOT
                ? ScoreTiles.Op.DOTS
                : metric == Metric.COSINE ? ScoreTiles.Op.DOTS_AND_NORMS : ScoreTiles.Op.SQUARED_DISTANCES;
        scan.scan(queries, query, sum, rows, count, block);
        if (rows.centring() != null) {
            centred[query].finish(metric, corpus, rows, queries.sum(query), count, blockValues.over(block, count));
        } else if (op.format.scaled() && op != RowScan.Op.SCAN_HAMMING) {
            rounded[query].finish(metric, rows, count, block);
        } else if (sum == ScoreTiles.Op.DOTS_AND_NORMS) {
            finishCosines(query, rows, count, block);
        }
    }

    private void finishCosines(int query, EncodedRows rows, int count, RowBlock block) {
        double least = RescaledSums.leastSquares(Element.F32, rows.cols());
        double most = Float.MAX_VALUE / 2;
        double norm = rounded[query].norm;
        boolean inRange = norm * norm >= least && norm * norm <= most;
        for (int i = 0; i < count; i++) {
            double squares = block.scores[RowBlock.NORMS + i];
            block.scores[i] = inRange && squares >= least && squares <= most
                    ? ComposedCosine.cosine(Element.F32, block.scores[i], norm * Math.sqrt(squares))
                    : cosineInDoubles(query, rows, block.ids[i]);
        }
    }

    private double cosineInDoubles(int query, EncodedRows rows, int id) {
        int cols = rows.cols();
        if (rounded[query].norm == 0
                || RescaledSums.allZero(Element.I8, rows.memory(), rows.start(id), op.format.bytes(cols))) {
            return Double.NaN;
        }
        float[] row = new float[cols];
        RowReader.of(rows).read(id, row);
        queries.getFloats(query, values, cols);
        return ComposedCosine.cosine(
                Element.F32, Rounding.dot(values, row, cols), rounded[query].norm * Rounding.norm(row, cols));
    }

    @Override
    public void close() {
        scan = null;
        if (queries.bytes().length <= KEPT_BYTES) {
            POOL.give(this);
        } else {
            queries.free();
        }
    }
}
