package dev.himada.tools.workload;

import dev.himada.api.Activation;
import dev.himada.api.Metric;
import dev.himada.internal.Sizing;
import dev.himada.ops.Families;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.routine.RoutineOp;
import dev.himada.tools.terminal.Text;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A family at one shape, as something to time.
 *
 * @param operation the family without its type, such as {@code dot}
 * @param shape a length; rows and columns; m, k and n; or queries, columns and rows
 */
public record Workload(String operation, ElementType type, List<Integer> shape) {
    /** clamp is timed with this bound and its negative, so that it changes half of the random operands. */
    static final float CLAMP_BOUND = 0.5f;

    /** What axpy and scale multiply by. */
    static final float FACTOR = 0.75f;

    /** What layer norm and RMS norm add under the root. */
    static final float EPSILON = 1e-5f;

    /**
     * Returns the workload that a single size stands for: a vector or one row of that length, or square matrices of
     * that side.
     */
    public static Workload of(String operation, ElementType type, int size) {
        Sizing sizing = Families.named(operation + "." + type.label()).sizing();
        int sides = sizing.sides(sizing.shape(size)).length;
        return new Workload(operation, type, Collections.nCopies(sides, size));
    }

    /** Reads an f32 workload with all its sides, such as {@code matmul 64x512x512}. */
    public static Workload parse(String text) {
        String[] words = text.split(" ", 2);
        return new Workload(
                words[0],
                ElementType.F32,
                Stream.of(words[1].split("x")).map(Integer::valueOf).toList());
    }

    /** Returns the scalar p that an elementwise operation is timed with. */
    static float firstScalar(MapOperation operation) {
        return operation.signature() == MapOperation.Signature.BOUNDS ? -CLAMP_BOUND : FACTOR;
    }

    /** Returns the ids of so many rows when a scatter or a gather is timed, and none for another routine. */
    static int[] ids(RoutineOp op, int rows) {
        if (op == RoutineOp.GATHER) {
            return new SplittableRandom(1).ints(rows, 0, Math.max(1, rows)).toArray();
        }
        return IntStream.range(0, op == RoutineOp.SCATTER_ADD ? rows : 0)
                .map(row -> RoutineOp.USUAL_COUNT - 1 - row % RoutineOp.USUAL_COUNT)
                .toArray();
    }

    public String family() {
        return operation + "." + type.label();
    }

    /** Returns the rows, or the queries. */
    public int m() {
        return shape.size() == 1 ? 1 : shape.getFirst();
    }

    /** Returns the middle side of three. */
    public int k() {
        return shape.get(1);
    }

    /** Returns the length of a row of the first operand. */
    public int cols() {
        return shape.size() == 3 ? k() : n();
    }

    /** Returns the last side. */
    public int n() {
        return shape.getLast();
    }

    /**
     * Returns the activation that a matrix product applies after its bias. A product with no activation has no bias
     * either.
     */
    public Activation activation() {
        return Stream.of(Activation.values()).filter(this::mentions).findFirst().orElse(Activation.NONE);
    }

    /** Returns the metric of a scoring family. */
    public Metric metric() {
        return Stream.of(Metric.values()).filter(this::mentions).findFirst().orElseThrow();
    }

    public boolean hasByteRows() {
        return operation.endsWith("-i8");
    }

    private boolean mentions(Enum<?> constant) {
        return operation.contains(Text.label(constant));
    }

    /** Returns the shape as the engine takes it. */
    public long[] sides() {
        return shape.stream().mapToLong(Integer::longValue).toArray();
    }

    /** Returns the product of the sides. */
    public double volume() {
        return shape.stream().mapToDouble(Integer::doubleValue).reduce(1, (a, b) -> a * b);
    }

    /** Returns whether the family compares queries with the rows of a corpus. */
    public boolean scores() {
        return operation.matches("(score|prefilter).*|hamming");
    }

    @Override
    public String toString() {
        return family() + " " + Text.shape(shape);
    }
}
