// Twins: f64
package dev.himada.bench.peers;

import dev.himada.internal.Specializer;
import dev.himada.tools.workload.OperandsF32;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.function.ToDoubleFunction;

/**
 * Calls a native peer on the arrays a, b and c. Each function gets its own {@linkplain Specializer copy} of this class, so the JIT sees
 * its handle as a constant.
 */
final class CriticalCallF32 implements ToDoubleFunction<OperandsF32> {
    private static final MethodHandle FUNCTION = Specializer.operation(MethodHandles.lookup(), MethodHandle.class);

    @Override
    public double applyAsDouble(OperandsF32 s) {
        try {
            return (double) FUNCTION.invokeExact(
                    MemorySegment.ofArray(s.a), MemorySegment.ofArray(s.b), MemorySegment.ofArray(s.c));
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
