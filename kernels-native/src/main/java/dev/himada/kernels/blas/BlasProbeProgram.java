package dev.himada.kernels.blas;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/**
 * The program with which {@link BlasProbe} tries libraries in another JVM. It is copied there alone, so it may use no other
 * class of Himada's, and has no nested one.
 */
@SuppressWarnings("restricted") // Calling native code is this module's purpose.
final class BlasProbeProgram {
    /** This starts each line of the report, since a library may print lines of its own. */
    static final String MARK = "himada:";

    static final String TRYING = MARK + "trying ";
    static final String ABSENT = MARK + "absent";
    static final String FOUND = MARK + "found ";
    static final String UNFIT = MARK + "unfit ";

    /** A product this large makes a library use its threads. */
    private static final int SIDE = 256;

    private BlasProbeProgram() {}

    /** Takes the vendors' functions for the thread count, joined by commas, and then the files to try until one loads. */
    public static void main(String[] args) throws Throwable {
        for (int i = 1; i < args.length; i++) {
            report(TRYING + (i - 1));
            SymbolLookup library;
            try {
                library = SymbolLookup.libraryLookup(args[i], Arena.global());
            } catch (IllegalArgumentException e) {
                continue;
            }
            report(examine(library, args[0].split(",", -1)));
            return;
        }
        report(ABSENT);
    }

    private static void report(String line) {
        System.out.println();
        System.out.println(line);
    }

    private static String examine(SymbolLookup library, String[] threadCounts) throws Throwable {
        MemorySegment gemm = library.find("cblas_sgemm").orElse(null);
        if (gemm == null || library.find("cblas_dgemm").isEmpty()) {
            return UNFIT + "has no cblas_sgemm or no cblas_dgemm";
        }
        if (!multiplies(gemm)) {
            return UNFIT + "gave a wrong product";
        }
        for (int vendor = 0; vendor < threadCounts.length; vendor++) {
            MemorySegment count = library.find(threadCounts[vendor]).orElse(null);
            if (count != null) {
                return FOUND + vendor + " "
                        + Linker.nativeLinker()
                                .downcallHandle(count, FunctionDescriptor.of(JAVA_INT))
                                .invoke();
            }
        }
        return FOUND + (threadCounts.length - 1) + " " + Runtime.getRuntime().availableProcessors();
    }

    private static boolean multiplies(MemorySegment gemm) throws Throwable {
        // Cblas explains why the sizes have these types.
        ValueLayout size = System.getProperty("os.name", "").startsWith("Mac") ? JAVA_INT : JAVA_LONG;
        float[] ones = new float[SIDE * SIDE];
        Arrays.fill(ones, 1);
        MemorySegment a = Arena.global()
                .allocate((long) Float.BYTES * ones.length, Float.BYTES)
                .copyFrom(MemorySegment.ofArray(ones));
        MemorySegment c = Arena.global().allocate(a.byteSize(), Float.BYTES);
        Linker.nativeLinker()
                .downcallHandle(
                        gemm,
                        FunctionDescriptor.ofVoid(
                                JAVA_INT,
                                JAVA_INT,
                                JAVA_INT,
                                size,
                                size,
                                size,
                                JAVA_FLOAT,
                                ADDRESS,
                                size,
                                ADDRESS,
                                size,
                                JAVA_FLOAT,
                                ADDRESS,
                                size))
                .invoke(
                        CblasRoutine.ROW_MAJOR,
                        CblasRoutine.NO_TRANSPOSE,
                        CblasRoutine.NO_TRANSPOSE,
                        SIDE,
                        SIDE,
                        SIDE,
                        1f,
                        a,
                        SIDE,
                        a,
                        SIDE,
                        0f,
                        c,
                        SIDE);
        return c.getAtIndex(JAVA_FLOAT, 0) == SIDE && c.getAtIndex(JAVA_FLOAT, ones.length - 1) == SIDE;
    }
}
