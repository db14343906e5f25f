package dev.himada.workloads.timing;

import dev.himada.AdaptiveEngine;
import dev.himada.AttentionLayout;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.internal.Shape;
import dev.himada.ops.routine.RoutineOp;
import dev.himada.tools.workload.RandomF32;
import dev.himada.tools.workload.RoutineMethodsF32;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One call of each analytic family, on side × side random floats. */
final class FamilyTasks {
    private static final int TAPS = 16;
    private static final int HEADS = 4;
    private static final int HEAD_WIDTH = 64;

    private FamilyTasks() {}

    static List<String> names() {
        return Stream.concat(
                        Stream.of("sin", "cos", "argmin-rows"),
                        Stream.of(RoutineOp.values()).map(RoutineOp::label))
                .toList();
    }

    /** For attention, the side is the number of tokens. */
    static Runnable of(AdaptiveEngine engine, String name, int side) {
        if (name.contains("attention")) {
            return attention(engine, name, side);
        }
        float[] in = RandomF32.array((long) side * side, 1);
        float[] out = new float[in.length];
        int[] positions = new int[side];
        return switch (name) {
            case "sin" -> () -> engine.sin(in, out);
            case "cos" -> () -> engine.cos(in, out);
            case "argmin-rows" -> () -> engine.argmin(in, positions, side, side);
            case "jdk-sort" ->
                () -> {
                    System.arraycopy(in, 0, out, 0, in.length);
                    Arrays.sort(out);
                };
            default -> {
                DoubleSupplier call = routine(engine, RoutineOp.named(name).orElseThrow(), side, in, out);
                yield () -> {
                    var unused = call.getAsDouble();
                };
            }
        };
    }

    private static DoubleSupplier routine(AdaptiveEngine engine, RoutineOp op, int side, float[] in, float[] out) {
        Shape shape = switch (op.form) {
            case FOLD, SEQUENCE, SELECTION -> Shape.vector(in.length);
            case WINDOWS -> Shape.rows(TAPS, in.length - TAPS + 1L);
            default -> Shape.rows(side, side);
        };
        Floats other = Floats.of(RandomF32.array(Math.max(0, op.secondLength(shape)), 2));
        return RoutineMethodsF32.of(engine, op, shape, Floats.of(in), other, Floats.of(out, 0, (int)
                op.output(shape, RoutineOp.USUAL_COUNT).work()));
    }

    private static Runnable attention(AdaptiveEngine engine, String name, int tokens) {
        List<FloatMatrix> m = IntStream.range(0, 4)
                .mapToObj(i -> FloatMatrix.of(
                        RandomF32.array((long) tokens * HEADS * HEAD_WIDTH, i), tokens, HEADS * HEAD_WIDTH))
                .toList();
        if (!name.equals("attention-by-calls")) {
            AttentionLayout layout =
                    name.startsWith("causal") ? AttentionLayout.heads(HEADS).causal() : AttentionLayout.heads(HEADS);
            return () -> engine.attention(m.get(0), m.get(1), m.get(2), layout, m.get(3));
        }
        FloatMatrix weights = FloatMatrix.of(new float[tokens * tokens], tokens, tokens);
        return () -> {
            for (int head = 0; head < HEADS; head++) {
                int first = head * HEAD_WIDTH;
                List<FloatMatrix> part = m.stream()
                        .map(matrix -> matrix.slice(0, first, tokens, HEAD_WIDTH))
                        .toList();
                engine.matmul(
                        (float) (1 / Math.sqrt(HEAD_WIDTH)),
                        part.get(0),
                        part.get(1).transpose(),
                        0,
                        weights);
                engine.softmax(weights, weights);
                engine.matmul(weights, part.get(2), part.get(3));
            }
        };
    }
}
