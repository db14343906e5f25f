package dev.himada.kernels.blas;

import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The BLAS libraries that the engine looks for, in order. Each is recognised by the function that gives its thread count. */
public enum CblasVendor {
    OPENBLAS("openblas_get_num_threads", "libopenblas.so.0", System.mapLibraryName("openblas"), "libopenblas.dll"),
    MKL("MKL_Get_Max_Threads", System.mapLibraryName("mkl_rt"), "libmkl_rt.so.3", "libmkl_rt.so.2", "mkl_rt.2.dll"),
    BLIS("bli_thread_get_num_threads", "libblis.so.4", "libblis.so", "libblis.dylib"),
    /** Apple's Accelerate, or any other library that {@code himada.blas} names. It does not say how many threads it uses. */
    SYSTEM("", "/System/Library/Frameworks/Accelerate.framework/Accelerate");

    final String threadCountSymbol;

    @SuppressWarnings("ImmutableEnumChecker") // List.of makes an immutable list.
    private final List<String> files;

    CblasVendor(String threadCountSymbol, String... files) {
        this.threadCountSymbol = threadCountSymbol;
        this.files = List.of(files);
    }

    /** Returns the file names to try on the system's library path, in order. */
    public List<String> files() {
        return files;
    }

    static List<String> allFiles() {
        return Stream.of(values()).flatMap(vendor -> vendor.files.stream()).toList();
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Loads a library, or returns nothing if that fails. It is never unloaded, because it may have started threads. */
    @SuppressWarnings("restricted") // Calling native code is this module's purpose.
    public static Optional<SymbolLookup> load(String file) {
        try {
            return Optional.of(SymbolLookup.libraryLookup(file, Arena.global()));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }
}
