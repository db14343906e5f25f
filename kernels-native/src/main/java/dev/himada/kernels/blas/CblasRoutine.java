package dev.himada.kernels.blas;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Locale;
import java.util.Optional;

/** The names and signatures of the CBLAS routines that the engine and the benchmarks call. */
public enum CblasRoutine {
    DOT,
    GEMV,
    GEMM;

    /** The value of {@code CblasRowMajor}. */
    public static final int ROW_MAJOR = 101;

    /** The value of {@code CblasNoTrans}. */
    public static final int NO_TRANSPOSE = 111;

    /** The value of {@code CblasTrans}. */
    public static final int TRANSPOSE = 112;

    /** Returns the routine's name in a library, such as {@code cblas_sgemm}. */
    String symbol(CblasType type) {
        return "cblas_" + type.letter + name().toLowerCase(Locale.ROOT);
    }

    /**
     * Returns a handle that calls the routine, or nothing if the library lacks it.
     *
     * @param size the layout in which lengths and strides are passed
     */
    @SuppressWarnings("restricted") // Calling native code is this module's purpose.
    public Optional<MethodHandle> link(
            SymbolLookup library, CblasType type, ValueLayout size, Linker.Option... options) {
        return library.find(symbol(type))
                .map(address -> Linker.nativeLinker().downcallHandle(address, signature(type.layout, size), options));
    }

    private FunctionDescriptor signature(ValueLayout real, ValueLayout size) {
        return switch (this) {
            case DOT -> FunctionDescriptor.of(real, size, ADDRESS, size, ADDRESS, size);
            case GEMV ->
                FunctionDescriptor.ofVoid(
                        JAVA_INT, JAVA_INT, size, size, real, ADDRESS, size, ADDRESS, size, real, ADDRESS, size);
            case GEMM ->
                FunctionDescriptor.ofVoid(
                        JAVA_INT, JAVA_INT, JAVA_INT, size, size, size, real, ADDRESS, size, ADDRESS, size, real,
                        ADDRESS, size);
        };
    }
}
