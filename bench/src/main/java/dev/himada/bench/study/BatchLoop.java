package dev.himada.bench.study;

import dev.himada.internal.Specializer;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.DoubleSupplier;
import java.util.function.ObjIntConsumer;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Repeats one call in a loop. Each contender gets its own {@linkplain Specializer copy} of this class, so the JIT
 * profiles and inlines its call apart from the others'.
 */
final class BatchLoop implements ObjIntConsumer<Blackhole> {
    private static final DoubleSupplier CALL = Specializer.operation(MethodHandles.lookup(), DoubleSupplier.class);

    @Override
    public void accept(Blackhole sink, int calls) {
        for (int i = 0; i < calls; i++) {
            // The fence keeps the compiler from hoisting the call's loads, and the sink from dropping its result.
            VarHandle.acquireFence();
            sink.consume(CALL.getAsDouble());
        }
    }
}
