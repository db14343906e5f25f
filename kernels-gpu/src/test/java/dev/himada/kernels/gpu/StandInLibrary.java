package dev.himada.kernels.gpu;

import dev.himada.kernels.gpu.driver.DriverLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** A native library whose functions are Java code. Each sees its first six integer arguments, and returns 0 unless defined. */
public final class StandInLibrary {
    private final Map<String, ToLongFunction<long[]>> functions = new HashMap<>();

    public StandInLibrary define(String name, ToLongFunction<long[]> function) {
        functions.put(name, function);
        return this;
    }

    /** Writes to an argument that is a pointer, and returns the status of success. */
    public static long store(long pointer, long value) {
        DriverLibrary.at(pointer, Long.BYTES).set(ValueLayout.JAVA_LONG, 0, value);
        return 0;
    }

    public DriverLibrary open() {
        return new DriverLibrary(name -> Optional.of(stub(name)));
    }

    private long dispatch(String name, long[] arguments) {
        return functions.getOrDefault(name, unused -> 0).applyAsLong(arguments);
    }

    private MemorySegment stub(String name) {
        try {
            MethodHandle target = MethodHandles.lookup()
                    .bind(this, "dispatch", MethodType.methodType(long.class, String.class, long[].class))
                    .bindTo(name)
                    .asCollector(long[].class, 6);
            MemoryLayout[] arguments =
                    Collections.nCopies(6, ValueLayout.JAVA_LONG).toArray(MemoryLayout[]::new);
            return Linker.nativeLinker()
                    .upcallStub(target, FunctionDescriptor.of(ValueLayout.JAVA_LONG, arguments), Arena.global());
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }
}
