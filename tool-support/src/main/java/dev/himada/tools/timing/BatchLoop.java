package dev.himada.tools.timing;

import dev.himada.internal.Specializer;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.DoubleSupplier;
import java.util.function.IntConsumer;

/**
 * Repeats one call in a loop. Each contender gets its own {@linkplain Specializer copy} of this class, so the JIT
 * profiles and inlines its call apart from the others'.
 */
final class BatchLoop implements IntConsumer {
    private static final DoubleSupplier CALL = Specializer.operation(MethodHandles.lookup(), DoubleSupplier.class);

    @SuppressWarnings("UnusedVariable")
    private long sink;

    @Override
    public void accept(int calls) {
        long results = 0;
        for (int i = 0; i < calls; i++) {
            // The fence keeps the compiler from hoisting the call's loads, and the sink from dropping its result.
            VarHandle.acquireFence();
            results ^= Double.doubleToRawLongBits(CALL.getAsDouble());
        }
        // It is stored once, because loops on other threads may read its cache line.
        sink = results;
    }
}
