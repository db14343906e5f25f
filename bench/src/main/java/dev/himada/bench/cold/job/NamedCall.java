package dev.himada.bench.cold.job;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Storage;
import dev.himada.tools.workload.OperandsF32;
import dev.himada.tools.workload.Workload;
import java.util.function.DoubleSupplier;

/** A call such as {@code softmax 4096x16} or {@code top-k 1x384x64000}, with operands of its own. */
public final class NamedCall {
    private static final int BEST = 10;

    private final OperandsF32 operands;

    public NamedCall(String name, Storage storage) {
        operands = OperandsF32.seeded(Workload.parse(name.replace("top-k", "score-dot")), storage);
    }

    /** Returns the call, which yields a positive number that depends on its result, or on its output if that is on the heap. */
    public DoubleSupplier on(AdaptiveEngine engine) {
        DoubleSupplier call = operands.topK(engine, BEST).orElseGet(() -> operands.call(engine));
        return () -> Math.abs(call.getAsDouble() + (operands.c.length > 0 ? operands.c[0] : 0));
    }
}
