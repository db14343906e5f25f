package dev.himada.kernels.blas;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.spi.UnavailableException;
import dev.himada.spi.memory.Element;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A loaded CBLAS. Its calls are long and may use threads, so they are ordinary downcalls on native memory.
 *
 * @param threads the library's own setting, which is process-wide and so is never changed here
 * @param reentrant whether several threads may be in it at once, which a serial build of OpenBLAS does not allow
 */
@SuppressWarnings("restricted") // Calling native code is this module's purpose.
record Cblas(String file, Vendor vendor, int threads, boolean reentrant, MethodHandle sgemm, MethodHandle dgemm) {
    private static final int ROW_MAJOR = 101;
    private static final int PLAIN = 111;
    private static final int TRANSPOSED = 112;

    /** Returns the library, or nothing if there is no such file. It stays loaded, since it may have started threads. */
    static Optional<Cblas> load(String file) throws UnavailableException {
        SymbolLookup library;
        try {
            library = SymbolLookup.libraryLookup(file, Arena.global());
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
        Vendor vendor = Stream.of(Vendor.values())
                .filter(one ->
                        one == Vendor.SYSTEM || library.find(one.threadCount).isPresent())
                .findFirst()
                .orElseThrow();
        int threads = vendor == Vendor.SYSTEM
                ? Runtime.getRuntime().availableProcessors()
                : Math.max(1, ask(library.findOrThrow(vendor.threadCount)));
        boolean reentrant =
                library.find("openblas_get_parallel").map(Cblas::ask).orElse(1) != 0;
        return Optional.of(new Cblas(
                file,
                vendor,
                threads,
                reentrant,
                gemm(library, file, "cblas_sgemm", ValueLayout.JAVA_FLOAT),
                gemm(library, file, "cblas_dgemm", ValueLayout.JAVA_DOUBLE)));
    }

    private static int ask(MemorySegment function) {
        return (int) call(Linker.nativeLinker().downcallHandle(function, FunctionDescriptor.of(JAVA_INT)));
    }

    private static MethodHandle gemm(SymbolLookup library, String file, String name, ValueLayout real)
            throws UnavailableException {
        MemorySegment address =
                library.find(name).orElseThrow(() -> new UnavailableException(file + " has no " + name, ""));
        // Sizes are 32 or 64 bits wide by build. Where each argument has a 64-bit slot, a long suits both; Apple packs
        // them.
        ValueLayout size = System.getProperty("os.name", "").startsWith("Mac") ? JAVA_INT : JAVA_LONG;
        MethodHandle handle = Linker.nativeLinker()
                .downcallHandle(
                        address,
                        FunctionDescriptor.ofVoid(
                                JAVA_INT, JAVA_INT, JAVA_INT, size, size, size, real, ADDRESS, size, ADDRESS, size,
                                real, ADDRESS, size));
        return MethodHandles.explicitCastArguments(
                handle, handle.type().changeParameterType(6, double.class).changeParameterType(11, double.class));
    }

    /** Writes {@code c = alpha·op(a)·op(b) + beta·c}, all row-major. */
    void gemm(Element element, int m, int k, int n, double alpha, Block a, Block b, double beta, Block c) {
        call(
                element == Element.F32 ? sgemm : dgemm,
                ROW_MAJOR,
                a.transposed() ? TRANSPOSED : PLAIN,
                b.transposed() ? TRANSPOSED : PLAIN,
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
