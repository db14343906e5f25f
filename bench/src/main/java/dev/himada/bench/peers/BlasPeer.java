package dev.himada.bench.peers;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.himada.kernels.blas.CblasVendor;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The native BLAS libraries that the engine is compared with. */
@SuppressWarnings("restricted") // Calling a native library is the point.
public enum BlasPeer {
    OPENBLAS(
            CblasVendor.OPENBLAS,
            "openblas_set_num_threads",
            "Debian's libopenblas0-pthread or conda-forge's libopenblas"),
    MKL(CblasVendor.MKL, "MKL_Set_Num_Threads", "conda-forge's mkl");

    private static final int TEXT_BYTES = 256;

    private final CblasVendor vendor;
    private final String setThreads;
    final String packages;

    BlasPeer(CblasVendor vendor, String setThreads, String packages) {
        this.vendor = vendor;
        this.setThreads = setThreads;
        this.packages = packages;
    }

    String label() {
        return vendor.label();
    }

    /** Returns the names to try on the system's library path. */
    List<String> names() {
        return vendor.files();
    }

    /** Loads the library, or throws IllegalArgumentException. */
    SymbolLookup open(String file, int threads) {
        // By default a library's idle workers spin for up to 200 ms, which would slow the next contender. About 5 ms is
        // still long enough to keep them awake between the library's own calls.
        setEnvironment("OPENBLAS_THREAD_TIMEOUT", "24");
        setEnvironment("KMP_BLOCKTIME", "5");
        SymbolLookup library =
                CblasVendor.load(file).orElseThrow(() -> new IllegalArgumentException("Cannot open library: " + file));
        call(library, setThreads, FunctionDescriptor.ofVoid(JAVA_INT), threads);
        return library;
    }

    String version(String file) {
        SymbolLookup library = open(file, 1);
        if (this == OPENBLAS) {
            return text(library, "openblas_get_config") + ", core " + text(library, "openblas_get_corename");
        }
        MemorySegment text = Arena.ofAuto().allocate(TEXT_BYTES);
        call(library, "MKL_Get_Version_String", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT), text, TEXT_BYTES - 1);
        return text.getString(0).strip();
    }

    private static String text(SymbolLookup library, String function) {
        var text = (MemorySegment) Objects.requireNonNull(call(library, function, FunctionDescriptor.of(ADDRESS)));
        return text.reinterpret(Integer.MAX_VALUE).getString(0).strip();
    }

    private static void setEnvironment(String name, String value) {
        try (Arena arena = Arena.ofConfined()) {
            call(
                    Linker.nativeLinker().defaultLookup(),
                    "setenv",
                    FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT),
                    arena.allocateFrom(name),
                    arena.allocateFrom(value),
                    1);
        }
    }

    private static @Nullable Object call(
            SymbolLookup library, String name, FunctionDescriptor signature, Object... arguments) {
        MemorySegment function =
                library.find(name).orElseThrow(() -> new IllegalArgumentException("it has no " + name));
        try {
            return Linker.nativeLinker().downcallHandle(function, signature).invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException(name + " failed", e);
        }
    }
}
