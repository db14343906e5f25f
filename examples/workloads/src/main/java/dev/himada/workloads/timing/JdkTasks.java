package dev.himada.workloads.timing;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Floats;
import dev.himada.api.Storage;
import dev.himada.internal.memory.NativeCopies;
import dev.himada.tools.workload.ElementType;
import dev.himada.tools.workload.Operands;
import dev.himada.tools.workload.RandomF32;
import dev.himada.tools.workload.Workload;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.function.DoubleSupplier;

/** Tuned calls on rows × 128 floats, by which two JDKs are compared. */
final class JdkTasks {
    private static final int COLS = 128;

    /** Each is a call and its rows. The first ones are short, and the others take 10 µs or more. */
    static final List<String> ALL = List.of(
            "dot 1",
            "dot 32",
            "add 8",
            "shared-dot 8",
            "score-dot 12",
            "dot 1024",
            "dot 8192",
            "sum 2048",
            "add 512",
            "exp 256",
            "softmax 128",
            "gemv 1024",
            "matmul 32",
            "matmul 1024",
            "score-dot 1024",
            "shared-dot 1024");

    private JdkTasks() {}

    static DoubleSupplier of(AdaptiveEngine engine, String name, int rows) {
        int length = rows * COLS;
        if (name.equals("shared-dot")) {
            Floats shared = Floats.of(NativeCopies.of(Arena.ofShared(), RandomF32.array(length, 1)));
            Floats heap = Floats.of(RandomF32.array(length, 2));
            engine.tune("dot.f32", Storage.SHARED, length);
            return () -> engine.dot(shared, heap);
        }
        List<Integer> shape = switch (name) {
            case "softmax", "gemv" -> List.of(rows, COLS);
            case "matmul" -> List.of(rows, COLS, COLS);
            case "score-dot" -> List.of(1, COLS, rows);
            default -> List.of(length);
        };
        Workload work = new Workload(name, ElementType.F32, shape);
        engine.tune(work.family(), Storage.HEAP, work.sides());
        return Operands.of(work, Storage.HEAP).call(engine);
    }
}
