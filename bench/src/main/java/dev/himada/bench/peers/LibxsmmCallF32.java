// Twins: f64
package dev.himada.bench.peers;

import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.himada.internal.Specializer;
import dev.himada.internal.jdk21.Jdk21;
import dev.himada.tools.workload.OperandsF32;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.function.ToDoubleFunction;

/** Calls a kernel that LIBXSMM has generated for one shape. Each gets its own {@linkplain Specializer copy} of this class. */
@SuppressWarnings("restricted") // Calling a native library is the point.
final class LibxsmmCallF32 implements ToDoubleFunction<OperandsF32> {
    private static final MethodHandle KERNEL = Linker.nativeLinker()
            .downcallHandle(
                    Specializer.operation(MethodHandles.lookup(), MemorySegment.class),
                    FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, ADDRESS),
                    Jdk21.criticalOption(true));

    @Override
    public double applyAsDouble(OperandsF32 s) {
        try {
            // LIBXSMM is column-major, so it sees each matrix transposed.
            KERNEL.invokeExact(MemorySegment.ofArray(s.b), MemorySegment.ofArray(s.a), MemorySegment.ofArray(s.c));
            return 0;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
