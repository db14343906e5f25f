package dev.himada.tools.timing;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.stream.Stream;

/** A call of another library's C function, whose signature follows from its arguments. It suits calls that are long or not timed. */
@SuppressWarnings("restricted") // Calling a native library is the point.
public final class PeerFunction {
    private final MemorySegment address;
    private final Object[] arguments;
    private final FunctionDescriptor signature;
    private final MethodHandle procedure;

    private PeerFunction(MemorySegment address, Object[] arguments) {
        this.address = address;
        this.arguments = arguments;
        signature = FunctionDescriptor.ofVoid(Stream.of(arguments)
                .map(one -> one instanceof Integer
                        ? ValueLayout.JAVA_INT
                        : one instanceof Long ? ValueLayout.JAVA_LONG : ValueLayout.ADDRESS)
                .toArray(MemoryLayout[]::new));
        procedure = Linker.nativeLinker().downcallHandle(address, signature);
    }

    /** Takes ints, longs and segments. */
    public static PeerFunction of(SymbolLookup library, String name, Object... arguments) {
        return new PeerFunction(find(library, name), arguments);
    }

    public static MemorySegment find(SymbolLookup library, String name) {
        return library.find(name).orElseThrow(() -> new IllegalArgumentException("it has no " + name));
    }

    /** Makes the call, and ignores its result. */
    public void run() {
        invoke(procedure);
    }

    /** Makes a call that returns a pointer. */
    public MemorySegment pointer() {
        return (MemorySegment) invoke(
                Linker.nativeLinker().downcallHandle(address, signature.changeReturnLayout(ValueLayout.ADDRESS)));
    }

    private Object invoke(MethodHandle function) {
        try {
            return function.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
