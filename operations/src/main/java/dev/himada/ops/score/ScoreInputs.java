package dev.himada.ops.score;

import dev.himada.api.Metric;
import dev.himada.ops.reference.HardInputs;
import dev.himada.ops.reference.ReferenceSums;
import dev.himada.ops.reference.ScaledNorm;
import dev.himada.spi.Shape;
import dev.himada.spi.check.Expected;
import dev.himada.spi.check.Operand;
import dev.himada.spi.check.Role;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.memory.Corpus;
import dev.himada.spi.memory.Element;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The queries and the corpus of a {@link ScoreTrial}, and the reference for each score. */
final class ScoreInputs {
    final Operand queries;
    final Operand rows;
    final @Nullable Operand norms;
    final Corpus corpus;

    private final Metric metric;
    private final Element element;

    /** For each query or row that is a copy, the one that it copies. */
    private final Map<Integer, Integer> queryOriginals;

    private final Map<Integer, Integer> rowOriginals;
    private final Map<Integer, ScaledNorm> queryLengths = new HashMap<>();
    private final Map<Integer, ScaledNorm> rowLengths = new HashMap<>();

    ScoreInputs(Metric metric, boolean byteRows, Element element, Shape shape, Scratch scratch) {
        this.metric = metric;
        this.element = element;
        int cols = Math.toIntExact(shape.k());
        int candidates = Math.toIntExact(shape.n());
        boolean listed = scratch.choose(3) == 1;
        int count = listed ? candidates + 1 + scratch.choose(9) : candidates;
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
        this.corpus = new Corpus(
                rows.memory(),
                rows.offset(),
                rows.rowStride(),
                count,
                cols,
                byteRows,
                norms == null ? null : norms.memory(),
                norms == null ? 0 : norms.offset(),
                listed ? ids(candidates, count, scratch) : null,
                candidates,
                scratch.choose(3) == 1 ? filter(count, scratch) : null);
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

    /** Returns runs of consecutive ids, in any order and with repeats, and then one that must not be read. */
    private static int[] ids(int candidates, int count, Scratch scratch) {
        int[] ids = new int[candidates + 1];
        for (int i = 0; i < candidates; i++) {
            ids[i] = i > 0 && scratch.choose(3) != 0 ? (ids[i - 1] + 1) % count : scratch.choose(count);
        }
        ids[candidates] = -1;
        return ids;
    }

    /** Returns a filter that passes none, a third, two thirds or all of the rows, and some ids beyond them. */
    private static BitSet filter(int count, Scratch scratch) {
        BitSet filter = new BitSet();
        int thirds = (1 + scratch.choose(6)) % 4;
        for (int id = 0; id < count + 2; id++) {
            filter.set(id, scratch.choose(3) < thirds);
        }
        return filter;
    }

    int id(int candidate) {
        int[] ids = corpus.ids();
        return ids == null ? candidate : ids[candidate];
    }

    boolean passes(int id) {
        BitSet filter = corpus.filter();
        return filter == null || filter.get(id);
    }

    /** Returns a number that two pairs share if they hold the same values. */
    long likeness(int query, int id) {
        return (long) queryOriginals.getOrDefault(query, query) * corpus.rows() + rowOriginals.getOrDefault(id, id);
    }

    Expected expected(int query, int id) {
        if (!passes(id)) {
            return Expected.exactly(Double.NaN);
        }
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
