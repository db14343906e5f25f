package dev.himada.analysis.view;

import dev.himada.ops.map.MapOperation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Which fused or bulk family does the work of several calls. A trace has no operands, so each is only a candidate. */
final class FusionRules {
    private static final String RELU = "matmul-bias-relu";

    /** Sequences of operations. */
    private static final Map<String, String> FUSED = Map.ofEntries(
            Map.entry("matmul add relu", RELU),
            Map.entry("matmul relu", RELU),
            Map.entry("matmul-bias-none relu", RELU),
            Map.entry("matmul add sigmoid multiply", "matmul-bias-silu"),
            Map.entry("matmul add", "matmul with a bias"),
            Map.entry("matmul scale", "matmul with alpha"),
            Map.entry("gemv add", "gemv with beta"),
            Map.entry("scale add", "axpy"),
            Map.entry("multiply sum", "dot"),
            Map.entry("subtract dot", "squared-distance"),
            Map.entry("subtract norm", "squared-distance"),
            Map.entry("dot norm", "cosine"),
            Map.entry("norm dot", "cosine"),
            Map.entry("norm scale", "normalize"),
            Map.entry("norm scale multiply", "rms-norm"),
            Map.entry("exp sum", "softmax"),
            Map.entry("exp sum scale", "softmax"),
            Map.entry("gemv argmax", "top-k"),
            Map.entry("score-dot argmax", "top-k"),
            Map.entry("score-cosine argmax", "top-k"),
            Map.entry("score-squared-distance argmin", "top-k"));

    private static final int LONGEST = 4;

    private FusionRules() {}

    /** Returns what replaces exactly this sequence. */
    private static Optional<String> of(List<String> operations) {
        return Optional.ofNullable(FUSED.get(String.join(" ", operations)));
    }

    /** Returns how many operations, from the first, one call can replace: 1 if it is only itself. */
    static int reach(List<String> operations) {
        int length = Math.min(LONGEST, operations.size());
        while (length > 1 && of(operations.subList(0, length)).isEmpty()) {
            length--;
        }
        return length;
    }

    /** Returns what replaces parts of a cycle of calls, taking the longest that fits at each place. */
    static List<String> within(List<String> cycle) {
        List<String> found = new ArrayList<>();
        for (int at = 0; at < cycle.size(); ) {
            int length = reach(cycle.subList(at, cycle.size()));
            of(cycle.subList(at, at + length)).ifPresent(found::add);
            at += length;
        }
        return found.stream().distinct().toList();
    }

    /** Returns what replaces many calls of one operation. */
    static Optional<String> ofRun(String operation) {
        return Optional.ofNullable(
                switch (operation) {
                    case "dot", "cosine", "squared-distance" -> "score-" + operation;
                    case "gemv" -> "matmul";
                    case "argmax" -> "argmax-rows";
                    case "softmax", "normalize", "layer-norm", "rms-norm" -> operation + " by row";
                    default ->
                        MapOperation.named(operation).isPresent()
                                ? "one " + operation + " over all"
                                : operation.startsWith("score-") ? operation + " with many queries" : null;
                });
    }
}
