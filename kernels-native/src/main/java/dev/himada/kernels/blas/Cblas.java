package dev.himada.kernels.blas;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.internal.UnavailableException;
import dev.himada.internal.memory.Element;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A loaded CBLAS. Its calls are long and may use threads, so they are ordinary downcalls on native memory.
 *
 * @param reentrant whether several threads may be in it at once, which a serial build of OpenBLAS does not allow
 */
@SuppressWarnings("restricted") // Calling native code is this module's purpose.
record Cblas(boolean reentrant, Map<Element, MethodHandle> gemms) {

    private static final Map<String, Cblas> LOADED = new ConcurrentHashMap<>();

    /** Returns a library that has passed its probe, and loads it if it is new to this process. */
    static Cblas load(String file) {
        return LOADED.computeIfAbsent(file, Cblas::link);
    }

    private static Cblas link(String file) {
        try {
            // The process may have used up its threads since the first probe.
            BlasProbe.find(List.of(file));
        } catch (UnavailableException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
        SymbolLookup library =
                CblasVendor.load(file).orElseThrow(() -> new IllegalStateException("cannot load " + file));
        boolean reentrant =
                library.find("openblas_get_parallel").map(Cblas::callForInt).orElse(1) != 0;
        Map<Element, MethodHandle> gemms = new EnumMap<>(Element.class);
        for (CblasType type : CblasType.values()) {
            gemms.put(type.element, linkGemm(library, type));
        }
        return new Cblas(reentrant, gemms);
    }

    private static int callForInt(MemorySegment function) {
        return (int) call(Linker.nativeLinker().downcallHandle(function, FunctionDescriptor.of(JAVA_INT)));
    }

    /** Returns a handle that takes alpha and beta as doubles, whatever the type. */
    private static MethodHandle linkGemm(SymbolLookup library, CblasType type) {
        // A library takes 32-bit or 64-bit sizes, depending on its build. A long suits both where each argument has a
        // 64-bit slot. Apple's calling convention packs arguments on the stack, so there it must be an int.
        ValueLayout size = System.getProperty("os.name", "").startsWith("Mac") ? JAVA_INT : JAVA_LONG;
        MethodHandle handle = CblasRoutine.GEMM.link(library, type, size).orElseThrow();
        return MethodHandles.explicitCastArguments(
                handle, handle.type().changeParameterType(6, double.class).changeParameterType(11, double.class));
    }

    /** Writes {@code c = alpha·op(a)·op(b) + beta·c}, all row-major. */
    void gemm(Element element, int m, int k, int n, double alpha, BlasBlock a, BlasBlock b, double beta, BlasBlock c) {
        call(
                Objects.requireNonNull(gemms.get(element), element.label()),
                CblasRoutine.ROW_MAJOR,
                a.transposed() ? CblasRoutine.TRANSPOSE : CblasRoutine.NO_TRANSPOSE,
                b.transposed() ? CblasRoutine.TRANSPOSE : CblasRoutine.NO_TRANSPOSE,
                m,
                n,
                k,
                alpha,
                a.segment(),
                a.stride(),
                b.segment(),
                b.stride(),
                beta,
                c.segment(),
                c.stride());
    }

    private static Object call(MethodHandle handle, Object... arguments) {
        try {
            return handle.invokeWithArguments(arguments);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
