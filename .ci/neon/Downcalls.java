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
    static final AddressLayout OPERAND = ValueLayout.ADDRESS.withName("operand");

    private Downcalls() {}

    static MethodHandle link(Class<?> base, FunctionDescriptor signature) throws ReflectiveOperationException {
        MethodType type = signature.toMethodType();
        for (int i = 0; i < type.parameterCount(); i++) {
            if (signature.argumentLayouts().get(i).equals(OPERAND)) {
                type = type.changeParameterType(i, base);
            }
        }
        return MethodHandles.lookup()
                .findStatic(Downcalls.class, "call", MethodType.methodType(Object.class, Class.class, Object[].class))
                .bindTo(type.returnType())
                .asCollector(Object[].class, type.parameterCount() + 1)
                .asType(type.insertParameterTypes(0, long.class));
    }

    private static Object call(Class<?> returned, Object[] args) {
        for (int i = 0; i < args.length; i++) {
            args[i] = switch (args[i]) {
                case float[] floats -> MemorySegment.ofArray(floats);
                case double[] doubles -> MemorySegment.ofArray(doubles);
                case byte[] bytes -> MemorySegment.ofArray(bytes);
                case Memory memory -> memory.segment;
                case MemorySegment bare when bare.isNative() && bare.byteSize() == 0 -> ownBlockAt(bare);
                default -> args[i];
            };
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
