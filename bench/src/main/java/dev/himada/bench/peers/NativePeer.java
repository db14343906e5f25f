package dev.himada.bench.peers;

import dev.himada.internal.memory.NativeCopies;
import dev.himada.kernels.blas.CblasVendor;
import dev.himada.tools.timing.PeerFunction;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The native libraries that the engine is compared with. */
@SuppressWarnings("restricted") // Calling a native library is the point.
public enum NativePeer {
    OPENBLAS("OpenBLAS", "openblas_set_num_threads", "Debian's libopenblas0-pthread or conda-forge's libopenblas"),
    MKL("mkl_rt", "MKL_Set_Num_Threads", "conda-forge's mkl"),
    /** It runs on one thread. */
    LIBXSMM("LIBXSMM", null, "Debian's libxsmm-dev and link it as a shared library"),
    FAISS("Faiss", "omp_set_num_threads", "conda-forge's libfaiss");

    private static final int TEXT_BYTES = 256;

    private final String title;
    private final @Nullable String setThreads;
    final String packages;

    NativePeer(String title, @Nullable String setThreads, String packages) {
        this.title = title;
        this.setThreads = setThreads;
        this.packages = packages;
    }

    /** Returns the name by which the help knows the library. */
    public String title() {
        return title;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns the names to try on the system's library path. */
    List<String> names() {
        return switch (this) {
            case OPENBLAS -> CblasVendor.OPENBLAS.files();
            case MKL -> CblasVendor.MKL.files();
            case LIBXSMM -> List.of(System.mapLibraryName("xsmm"));
            case FAISS -> List.of(System.mapLibraryName("faiss"));
        };
    }

    /** Loads the library, or throws IllegalArgumentException. */
    SymbolLookup open(String file, int threads) {
        // By default a library's idle workers spin for up to 200 ms, which would slow the next contender. About 5 ms is
        // still long enough to keep them awake between the library's own calls.
        setEnvironment("OPENBLAS_THREAD_TIMEOUT", "24");
        setEnvironment("KMP_BLOCKTIME", "5");
        if (this == FAISS) {
            setEnvironment("OPENBLAS_NUM_THREADS", Integer.toString(threads));
        }
        SymbolLookup library =
                CblasVendor.load(file).orElseThrow(() -> new IllegalArgumentException("Cannot open library: " + file));
        if (setThreads != null) {
            PeerFunction.of(library, setThreads, threads).run();
        }
        return library;
    }

    /** Returns what the library says of itself, or else the name of its file. */
    String version(String file) {
        SymbolLookup library = open(file, 1);
        return switch (this) {
            case OPENBLAS -> text(library, "openblas_get_config") + ", core " + text(library, "openblas_get_corename");
            case MKL -> {
                MemorySegment text = Arena.ofAuto().allocate(TEXT_BYTES);
                PeerFunction.of(library, "MKL_Get_Version_String", text, TEXT_BYTES - 1)
                        .run();
                yield NativeCopies.string(text).strip();
            }
            case LIBXSMM -> "code for " + text(library, "libxsmm_get_target_arch");
            case FAISS -> String.valueOf(Path.of(file).getFileName());
        };
    }

    private static String text(SymbolLookup library, String function) {
        MemorySegment text = PeerFunction.of(library, function).pointer();
        return NativeCopies.string(text.reinterpret(Integer.MAX_VALUE)).strip();
    }

    private static void setEnvironment(String name, String value) {
        try (Arena arena = Arena.ofConfined()) {
            SymbolLookup c = Linker.nativeLinker().defaultLookup();
            PeerFunction.of(c, "setenv", NativeCopies.of(arena, name), NativeCopies.of(arena, value), 1)
                    .run();
        }
    }
}
