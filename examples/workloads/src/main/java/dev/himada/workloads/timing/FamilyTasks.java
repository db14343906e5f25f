package dev.himada.workloads.timing;

import dev.himada.AdaptiveEngine;
import dev.himada.AttentionLayout;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Storage;
import dev.himada.ops.routine.RoutineOp;
import dev.himada.tools.workload.ElementType;
import dev.himada.tools.workload.Operands;
import dev.himada.tools.workload.RandomF32;
import dev.himada.tools.workload.VoidCall;
import dev.himada.tools.workload.Workload;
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
    static DoubleSupplier of(AdaptiveEngine engine, String name, int side) {
        if (name.contains("attention")) {
            return attention(engine, name, side);
        }
        String operation = name.equals("jdk-sort") ? "sort" : name;
        Operands operands = Operands.of(new Workload(operation, ElementType.F32, shape(operation, side)), Storage.HEAP);
        return name.equals("jdk-sort") ? operands.plainLoop() : operands.call(engine);
    }

    private static List<Integer> shape(String name, int side) {
        return switch (name) {
            case "sin", "cos", "mean", "variance", "cumsum", "sort", "largest" -> List.of(side * side);
            case "conv1d" -> List.of(TAPS, side * side - TAPS + 1);
            default -> List.of(side, side);
        };
    }

    private static VoidCall attention(AdaptiveEngine engine, String name, int tokens) {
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
