package dev.himada.ops.score;

import dev.himada.api.Encoding;
import dev.himada.api.Metric;
import dev.himada.internal.Shape;
import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.Role;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.encoding.Prefilter;
import dev.himada.internal.encoding.RowReader;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.ops.reference.HardInputs;
import dev.himada.ops.reference.ReferenceSums;
import dev.himada.ops.reference.ScaledNorm;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A case whose rows are of the queries' type, or signed bytes. */
public final class ScoreInputs implements ScoreCase {
    private final Operand queries;
    private final Operand rows;
    private final @Nullable Operand norms;
    private final Corpus corpus;

    private @Nullable Prefilter prefilter;
    private final Metric metric;
    private final Element element;

    /** For each query or row that is a copy, the one that it copies. */
    private final Map<Integer, Integer> queryOriginals;

    private final Map<Integer, Integer> rowOriginals;
    private final Map<Integer, ScaledNorm> queryLengths = new HashMap<>();
    private final Map<Integer, ScaledNorm> rowLengths = new HashMap<>();

    public ScoreInputs(Metric metric, boolean byteRows, Element element, Shape shape, Scratch scratch) {
        this.metric = metric;
        this.element = element;
        int cols = Math.toIntExact(shape.k());
        int candidates = Math.toIntExact(shape.n());
        int count = ScoreCase.rows(candidates, scratch);
        this.queries = scratch.input("queries", Role.FIRST, element, shape.m(), cols);
        this.rows = byteRows
                ? scratch.bytes("rows", Role.SECOND, count, cols, Byte.MIN_VALUE)
                : scratch.input("rows", Role.SECOND, element, count, cols);
        if (metric == Metric.COSINE) {
            HardInputs.acrossTheRange(queries, element, scratch);
            if (!byteRows) {
                HardInputs.acrossTheRange(rows, element, scratch);
            }
        }
        this.queryOriginals = duplicate(queries, scratch);
        this.rowOriginals = duplicate(rows, scratch);
        scratch.placeAnywhere();
        this.norms = scratch.choose(2) == 1 ? norms(count, scratch) : null;
        Corpus all = new Corpus(rows.memory(), rows.offset(), rows.rowStride(), count, cols, byteRows);
        this.corpus = ScoreCase.narrowed(
                norms == null ? all : all.withNorms(norms.memory(), norms.offset()), candidates, scratch);
    }

    /** Gives the corpus a prefilter. Its rows must be f32. */
    public ScoreInputs withPrefilter(Encoding encoding) {
        prefilter = Prefilter.of(RowReader.of(corpus), corpus.rows(), corpus.cols(), encoding);
        return this;
    }

    @Override
    public @Nullable Prefilter prefilter() {
        return prefilter;
    }

    @Override
    public Operand queries() {
        return queries;
    }

    @Override
    public Corpus corpus() {
        return corpus;
    }

    @Override
    public List<Operand> operands() {
        return norms == null ? List.of(queries, rows) : List.of(queries, rows, norms);
    }

    /** Copies some rows of the first half into the second. */
    private static Map<Integer, Integer> duplicate(Operand matrix, Scratch scratch) {
        Map<Integer, Integer> originals = new HashMap<>();
        int half = (int) (matrix.rows() + 1) / 2;
        for (int row = half; row < matrix.rows() && !scratch.timing(); row++) {
            if (scratch.choose(2) == 1) {
                int original = scratch.choose(half);
                originals.put(row, original);
                for (long col = 0; col < matrix.cols(); col++) {
                    matrix.set(row, col, matrix.initial(original, col));
                }
            }
        }
        return originals;
    }

    private Operand norms(int count, Scratch scratch) {
        Operand stored = scratch.input("norms", Role.ADDEND, element, 1, count);
        for (int id = 0; id < count; id++) {
            stored.set(0, id, rowLength(id).value());
        }
        return stored;
    }

    @Override
    public long likeness(int query, int id) {
        return (long) queryOriginals.getOrDefault(query, query) * corpus.rows() + rowOriginals.getOrDefault(id, id);
    }

    @Override
    public Expected expected(int query, int id) {
        return switch (metric) {
            case DOT -> ReferenceSums.dot(element, queries, query, rows, id).within(ReferenceSums.EPSILONS);
            case SQUARED_DISTANCE ->
                ReferenceSums.squaredDistance(element, queries, query, rows, id).within(ReferenceSums.EPSILONS);
            case COSINE ->
                ReferenceSums.cosine(
                        element,
                        queries,
                        query,
                        queryLengths.computeIfAbsent(query, row -> ScaledNorm.of(element, queries, row)),
                        rows,
                        id,
                        rowLength(id));
        };
    }

    private ScaledNorm rowLength(int id) {
        return rowLengths.computeIfAbsent(id, row -> ScaledNorm.of(element, rows, row));
    }
}
