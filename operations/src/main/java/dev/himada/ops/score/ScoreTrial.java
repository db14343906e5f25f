package dev.himada.ops.score;

import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.internal.Shape;
import dev.himada.internal.check.Answer;
import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Hashes;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.OutputAnswer;
import dev.himada.internal.check.ReferenceTrial;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request of each kind to a {@link ScoreKernel}. The scores are held to the reference, and the top k to those scores, bit for
 * bit. A timing trial asks only for the top k, which are then held to the reference.
 */
public final class ScoreTrial extends ReferenceTrial<ScoreKernel> {
    /** The k of a shape that names none. */
    private static final int USUAL_K = 10;

    private static final int SAMPLED_QUERIES = 4;
    private static final int SAMPLED_ROWS = 32;
    private static final int PADDING = 16;
    private static final int UNWRITTEN = -7;

    /** A row and its score. */
    private record Hit(int id, double score) {}

    private final Element element;
    private final Scratch scratch;
    private final ScoreCase inputs;
    private final Metric metric;
    private final int count;
    private final int candidates;
    private final int k;

    /** 1 if greater scores are better, else −1. */
    private final int sign;

    private final @Nullable Operand out;
    private final int[] ids;
    private final Object scores;
    private int found;

    public ScoreTrial(Metric metric, Element element, ScoreCase inputs, Shape shape, Scratch scratch) {
        this.element = element;
        this.scratch = scratch;
        this.inputs = inputs;
        this.metric = metric;
        this.count = Math.toIntExact(shape.m());
        this.candidates = Math.toIntExact(shape.n());
        int[] ks = {USUAL_K, USUAL_K, 0, 1, 3, candidates / 2, candidates, candidates + 2};
        this.k = shape.top() > 0 ? (int) Math.min(shape.top(), candidates) : ks[scratch.choose(ks.length)];
        this.sign = metric == Metric.SQUARED_DISTANCE ? -1 : 1;
        this.out = scratch.timing() ? null : scratch.output("out", element, count, candidates);
        this.ids = new int[Math.toIntExact((long) count * k + PADDING)];
        this.scores = Memory.onHeap(element, ids.length).base(Storage.HEAP);
    }

    /** Returns the k at which a shape is timed. */
    public static long usualK(Shape shape) {
        return shape.top() == 0 ? USUAL_K : shape.top();
    }

    /** Returns the bytes of the results of a shape that names its k. Those of any other are too few to count. */
    public static double resultBytes(Shape shape, Element element) {
        return (double) shape.m() * Math.min(shape.top(), shape.n()) * (Integer.BYTES + element.bytes());
    }

    @Override
    public void run(ScoreKernel kernel) {
        if (out != null) {
            request().scoreAll(out.memory(), out.offset(), out.rowStride()).runOn(kernel);
        }
        found = request().select(k, ids, scores).runOn(kernel);
    }

    private SearchRequest request() {
        Operand queries = inputs.queries();
        SearchRequest request = SearchRequest.of(
                metric, queries.memory(), queries.offset(), queries.rowStride(), count, inputs.corpus());
        request.prefilter = inputs.prefilter();
        return request;
    }

    @Override
    protected List<Operand> operands() {
        return Stream.concat(inputs.operands().stream(), Stream.ofNullable(out)).toList();
    }

    @Override
    protected void clear() {
        for (int i = 0; i < ids.length; i++) {
            ids[i] = UNWRITTEN;
            element.set(scores, i, UNWRITTEN);
        }
    }

    @Override
    protected Answer answer() {
        Operand all = out;
        if (all == null) {
            return this::compareSamples;
        }
        Answer each = new OutputAnswer(scratch, all, 2, 2, query -> i -> expected((int) query, id((int) i)));
        return () -> {
            long hash = each.compare();
            compareTwins(all);
            compareTop(all);
            return hash;
        };
    }

    private int id(int candidate) {
        int[] listed = inputs.corpus().ids();
        return listed == null ? candidate : listed[candidate];
    }

    private boolean passes(int id) {
        BitSet filter = inputs.corpus().filter();
        return filter == null || filter.get(id);
    }

    private Expected expected(int query, int id) {
        return passes(id) ? inputs.expected(query, id) : Expected.exactly(Double.NaN);
    }

    private void compareTwins(Operand all) throws MismatchException {
        Map<Long, Double> seen = new HashMap<>();
        for (int query = 0; query < count; query++) {
            for (int i = 0; i < candidates; i++) {
                int id = id(i);
                double score = all.current(query, i);
                Double twin = passes(id) ? seen.putIfAbsent(inputs.likeness(query, id), score) : null;
                if (twin != null && Double.compare(twin, score) != 0) {
                    throw mismatch(
                            "out[" + query + "][" + i + "]", twin + ", as for the same values elsewhere,", score);
                }
            }
        }
    }

    private void compareTop(Operand all) throws MismatchException {
        int[] passing =
                IntStream.range(0, candidates).filter(i -> passes(id(i))).toArray();
        compareCount(passing.length);
        for (int query = 0; query < count; query++) {
            List<Hit> hits = new ArrayList<>();
            for (int i : passing) {
                hits.add(new Hit(id(i), all.current(query, i)));
            }
            hits.sort(this::order);
            for (int rank = 0; rank < found; rank++) {
                if (!hits.get(rank).equals(hit(query, rank))) {
                    throw mismatch(place(query, rank), hits.get(rank), hit(query, rank));
                }
            }
        }
    }

    private long compareSamples() throws MismatchException {
        compareCount(candidates);
        long hash = 0;
        for (long sampled : scratch.sample(found == 0 ? 0 : count, SAMPLED_QUERIES)) {
            int query = (int) sampled;
            Set<Integer> kept = new HashSet<>();
            for (int rank = 0; rank < found; rank++) {
                Hit hit = hit(query, rank);
                if (hit.id < 0
                        || hit.id >= candidates
                        || !kept.add(hit.id)
                        || (rank > 0 && order(hit(query, rank - 1), hit) > 0)) {
                    throw mismatch(place(query, rank), "another row, no better than the last,", hit);
                }
                Expected expected = expected(query, hit.id);
                if (!expected.accepts(hit.score)) {
                    throw mismatch(place(query, rank), expected, hit);
                }
                hash = Hashes.addValue(Hashes.add(hash, hit.id), hit.score);
            }
            Hit last = hit(query, found - 1);
            for (long id : scratch.sample(candidates, SAMPLED_ROWS)) {
                Expected rival = expected(query, (int) id);
                if (!kept.contains((int) id) && sign * (rival.value() - last.score) > Math.max(0, rival.error())) {
                    throw mismatch(place(query, found - 1), "no worse than row " + id + " with " + rival, last);
                }
            }
        }
        return hash;
    }

    private void compareCount(int passing) throws MismatchException {
        // With no query there is nothing to count.
        if (count > 0 && found != Math.min(k, passing)) {
            throw mismatch("the count", Math.min(k, passing), found);
        }
        for (int i = 0; i < ids.length; i++) {
            boolean spare = i >= count * k || i % k >= found;
            if (spare && (ids[i] != UNWRITTEN || element.get(scores, i) != UNWRITTEN)) {
                throw mismatch("entry " + i + " of the top", "it to be left alone", hit(0, i));
            }
        }
    }

    private int order(Hit a, Hit b) {
        // Adding 0 makes the zeros tie, and NaN compares greatest.
        int byScore = Double.compare(-sign * a.score + 0.0, -sign * b.score + 0.0);
        return byScore != 0 ? byScore : Integer.compare(a.id, b.id);
    }

    private Hit hit(int query, int rank) {
        int at = query * k + rank;
        return new Hit(ids[at], element.get(scores, at));
    }

    private static String place(int query, int rank) {
        return "top[" + query + "][" + rank + "]";
    }

    private static MismatchException mismatch(String what, Object expected, Object actual) {
        return new MismatchException(what + ": expected " + expected + " but got " + actual);
    }

    @Override
    protected String parameters() {
        Corpus corpus = inputs.corpus();
        return ", by " + metric + ", with k " + k + (corpus.ids() == null ? "" : ", ids")
                + (corpus.filter() == null ? "" : ", filter") + (corpus.norms() == null ? "" : ", norms");
    }
}
