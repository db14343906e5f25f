// Twins: f64
package dev.himada.tools.workload;

import dev.himada.AdaptiveEngine;
import dev.himada.api.ByteMatrix;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.internal.Shape;
import dev.himada.internal.memory.NativeCopies;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.routine.RoutineOp;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

/**
 * The f32 operands of any family. A vector has k elements, a matrix is m × k, and only a family with three sides has an n
 * other than 1. A call on arrays reads the fields each time, so the arrays can move, and it is not compiled for a constant size.
 */
public final class OperandsF32 implements Operands {
    private static final int MOVABLE_ELEMENTS = 1 << 18;

    public final String operation;
    public final int m;
    public final int k;
    public final int n;

    /** The first two inputs, and the output. One that the family does not have is empty. */
    public float[] a;

    public float[] b;
    public float[] c;

    /** A factor, an epsilon or a lower bound, and an upper bound. The plain loops always use those of {@link Workload}. */
    public float p;

    public float q = Workload.CLAMP_BOUND;

    final Workload work;
    final Storage storage;

    final float[] extra;

    /** The corpus of a family that scores bytes. */
    final byte[] byteRows;

    /** The output of a search in each row. */
    public final int[] positions;

    /** The output as the engine gets it. */
    final Floats result;

    private final List<Runnable> moveListeners = new ArrayList<>();

    /** Padding that shifts the next array's address. It is kept so that the JIT cannot remove the allocation. */
    private final List<byte[]> gaps = new ArrayList<>();

    private int gap;

    private record Lengths(long a, long b, long extra, long c) {}

    /**
     * Takes arrays whose lengths suit the family, without copying them.
     *
     * @param work the family and its shape
     * @param storage where the engine gets the operands
     * @param a the first input
     * @param b the second input, or a gain
     * @param extra a bias, a shift, or the values of attention
     * @param c the output
     */
    public OperandsF32(Workload work, Storage storage, float[] a, float[] b, float[] extra, float[] c) {
        this.work = work;
        this.storage = storage;
        this.a = a;
        this.b = b;
        this.extra = extra;
        this.c = c;
        operation = work.operation();
        m = work.m();
        k = work.cols();
        n = work.shape().size() == 3 ? work.n() : 1;
        p = MapOperation.named(operation).map(Workload::firstScalar).orElse(Workload.EPSILON);
        byteRows = work.hasByteRows() ? RandomBytes.array((long) n * k, 2) : new byte[0];
        positions = new int[operation.matches("arg(max|min)-rows") ? m : 0];
        result = work.scores() || operation.equals("gemv") ? near(c, storage) : far(c, storage);
    }

    /** Returns values from −1 to 1, or from 0 for an operation such as the square root. */
    public static OperandsF32 seeded(Workload work, Storage storage) {
        Lengths lengths = lengths(work);
        float[] a = RandomF32.array(lengths.a(), 1);
        if (MapOperation.named(work.operation())
                .filter(map -> !map.takesNegatives())
                .isPresent()) {
            for (int i = 0; i < a.length; i++) {
                a[i] = Math.abs(a[i]);
            }
        }
        return new OperandsF32(
                work,
                storage,
                a,
                RandomF32.array(lengths.b(), 2),
                RandomF32.array(lengths.extra(), 3),
                new float[Math.toIntExact(lengths.c())]);
    }

    private static Lengths lengths(Workload work) {
        String operation = work.operation();
        int m = work.m();
        int k = work.cols();
        int n = work.n();
        long size = (long) m * k;
        RoutineOp routine = RoutineOp.named(operation).orElse(null);
        if (routine != null) {
            Shape shape = Shape.rows(m, k);
            return new Lengths(
                    (long) routine.input(shape).work(),
                    Math.max(0, routine.secondLength(shape)),
                    0,
                    routine == RoutineOp.LARGEST
                            ? 0
                            : (long)
                                    routine.output(shape, RoutineOp.USUAL_COUNT).work());
        }
        long right = (long) k * n;
        boolean binary =
                MapOperation.named(operation).filter(map -> map.inputs() == 2).isPresent();
        return switch (operation) {
            case "dot", "cosine", "squared-distance" -> new Lengths(k, k, 0, 0);
            case "sum", "norm", "min", "max", "argmax", "argmin", "argmax-rows", "argmin-rows" ->
                new Lengths(size, 0, 0, 0);
            case "layer-norm", "rms-norm" -> new Lengths(size, k, k, size);
            case "gemv" -> new Lengths(size, k, 0, m);
            case "solve" -> new Lengths(size, Math.max(m, k), 0, Math.min(m, k));
            case "attention" -> new Lengths(size, right, right, size);
            default ->
                work.shape().size() == 3
                        ? new Lengths(size, work.hasByteRows() ? 0 : right, n, (long) m * n)
                        : new Lengths(size, binary ? k : 0, 0, size);
        };
    }

    Floats near(float[] values) {
        return near(values, storage);
    }

    Floats far(float[] values) {
        return far(values, storage);
    }

    /** Returns a view of an operand that stays on the heap in a mixed call. */
    static Floats near(float[] values, Storage storage) {
        return storage == Storage.OFF_HEAP ? far(values, storage) : Floats.of(values);
    }

    /** Returns a view of an operand that lies off the heap in a mixed call. */
    public static Floats far(float[] values, Storage storage) {
        return switch (storage) {
            case HEAP -> Floats.of(values);
            case SHARED -> Floats.of(NativeCopies.of(Arena.ofShared(), MemorySegment.ofArray(values)));
            default -> Floats.of(Operands.offHeap(MemorySegment.ofArray(values)));
        };
    }

    @Override
    public Operands strided() {
        OperandsF32 strided = new OperandsF32(work, storage, a, b, extra, c);
        strided.gap = 3;
        return strided;
    }

    FloatMatrix matrix(Floats values, int rows, int cols) {
        if (gap == 0) {
            return FloatMatrix.of(values, rows, cols);
        }
        float[] spread = new float[rows * (cols + gap)];
        for (int i = 0; i < rows * cols; i++) {
            spread[i + i / cols * gap] = values.get(i);
        }
        return FloatMatrix.of(far(spread), rows, cols + gap).slice(0, 0, rows, cols);
    }

    FloatCorpus corpus() {
        return work.hasByteRows()
                ? FloatCorpus.of(ByteMatrix.of(ByteOperands.view(byteRows, storage == Storage.HEAP), n, k))
                : FloatCorpus.of(matrix(far(b, storage), n, k));
    }

    @Override
    public void fill(Values values, AdaptiveEngine engine) {
        if (work.hasByteRows()) {
            ByteOperands.fill(byteRows, values);
        } else if (operation.equals("solve")) {
            // Most kinds of values would make the matrix singular, so it is the right-hand side that gets them.
            fill(b, b.length, values, engine);
        } else {
            fill(work.scores() ? b : a, operation.equals("conv1d") ? a.length : k, values, engine);
        }
    }

    /** Turns rows of random numbers from −1 to 1 into another kind of values, in place. */
    static void fill(float[] random, int cols, Values values, AdaptiveEngine engine) {
        for (int i = 0; i < random.length; i++) {
            random[i] = (float) values.at(i, random.length, random[i]);
        }
        if (values == Values.SOFTMAX) {
            FloatMatrix rows = FloatMatrix.of(random, random.length / cols, cols);
            engine.softmax(rows, rows);
        }
    }

    /** Runs an action now, and whenever the arrays have moved. */
    public void onMove(Runnable action) {
        action.run();
        moveListeners.add(action);
    }

    /** Puts small arrays at new addresses, because their alignment changes a time by up to a third. Views do not follow. */
    public void move(Random random) {
        if (Math.max(a.length, Math.max(b.length, c.length)) <= MOVABLE_ELEMENTS) {
            gaps.clear();
            a = moved(a, random);
            b = moved(b, random);
            c = moved(c, random);
            moveListeners.forEach(Runnable::run);
        }
    }

    private float[] moved(float[] values, Random random) {
        gaps.add(new byte[random.nextInt(PAGE)]);
        return values.clone();
    }

    @Override
    public DoubleSupplier call(AdaptiveEngine engine) {
        FamilyTableF32.Calls calls = FamilyTableF32.of(this);
        return (storage == Storage.HEAP && gap == 0 ? calls.onHeap() : calls.onViews()).apply(engine);
    }

    @Override
    public DoubleSupplier plainLoop() {
        return FamilyTableF32.of(this).plain();
    }

    /** The queries lie from 1 to 2, so that sorted rows get ever closer to them. */
    @Override
    public Optional<DoubleSupplier> topK(AdaptiveEngine engine, int count) {
        if (!work.scores()) {
            return Optional.empty();
        }
        float[] values = new float[a.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = 1 + Math.abs(a[i]);
        }
        FloatMatrix queries = FloatMatrix.of(near(values, storage), m, k);
        FloatCorpus corpus = corpus();
        int[] ids = new int[Math.multiplyExact(m, count)];
        float[] scores = new float[ids.length];
        Metric metric = work.metric();
        return Optional.of(() -> {
            engine.topK(metric, queries, corpus, count, ids, scores);
            return scores[0];
        });
    }

    @Override
    public double[] output() {
        return positions.length > 0
                ? IntStream.of(positions).asDoubleStream().toArray()
                : IntStream.range(0, c.length)
                        .mapToDouble(i -> storage == Storage.HEAP ? c[i] : result.get(i))
                        .toArray();
    }
}
