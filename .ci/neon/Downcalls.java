package dev.himada.kernels.natives;

import dev.himada.internal.memory.Memory;
import java.lang.foreign.AddressLayout;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;

/** Takes the place of the product's class of this name, and sends each call to the emulator. */
final class Downcalls {
    static final AddressLayout ARRAY = ValueLayout.ADDRESS;

    private Downcalls() {}

    static MethodHandle link(FunctionDescriptor signature) throws ReflectiveOperationException {
        MethodType type = signature.toMethodType();
        return MethodHandles.lookup()
                .findStatic(Downcalls.class, "call", MethodType.methodType(Object.class, Class.class, Object[].class))
                .bindTo(type.returnType())
                .asCollector(Object[].class, type.parameterCount() + 1)
                .asType(type.insertParameterTypes(0, MemorySegment.class));
    }

    private static Object call(Class<?> returned, Object[] args) {
        args[0] = ((MemorySegment) args[0]).address();
        for (int i = 1; i < args.length; i++) {
            if (args[i] instanceof MemorySegment bare && bare.isNative() && bare.byteSize() == 0) {
                args[i] = ownBlockAt(bare);
            }
        }
        return Emulator.call(returned, args);
    }

    /** Himada passes its own native memory as a bare address, but the emulator must know how much to copy. */
    private static MemorySegment ownBlockAt(MemorySegment bare) {
        try {
            var sizes = Class.forName("dev.himada.internal.memory.NativeBlock").getDeclaredField("SIZES");
            sizes.setAccessible(true);
            for (Object owner : ((Map<?, ?>) sizes.get(null)).keySet()) {
                if (owner instanceof Memory memory
                        && memory.segment.address() == bare.address()
                        && memory.segment.scope().isAlive()) {
                    return memory.segment;
                }
            }
            return bare;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    static RuntimeException rethrow(Throwable thrown) {
        return thrown instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(thrown);
    }
}
