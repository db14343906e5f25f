// Twins: f64
package dev.himada.bench;

import static java.lang.foreign.MemorySegment.ofArray;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** Critical calls on heap arrays. Each library has its own {@linkplain Copies copy}, so the handles are constants. */
final class CblasF32 implements Cblas {
    private static final int ROW_MAJOR = 101;
    private static final int AS_IS = 111;
    private static final float ONE = 1;
    private static final float ZERO = 0;

    private static final MethodHandle DOT =
            link("dot", FunctionDescriptor.of(JAVA_FLOAT, JAVA_INT, ADDRESS, JAVA_INT, ADDRESS, JAVA_INT));
    private static final MethodHandle GEMV = link(
            "gemv",
            FunctionDescriptor.ofVoid(
                    JAVA_INT,
                    JAVA_INT,
                    JAVA_INT,
                    JAVA_INT,
                    JAVA_FLOAT,
                    ADDRESS,
                    JAVA_INT,
                    ADDRESS,
                    JAVA_INT,
                    JAVA_FLOAT,
                    ADDRESS,
                    JAVA_INT));
    private static final MethodHandle GEMM = link(
            "gemm",
            FunctionDescriptor.ofVoid(
                    JAVA_INT,
                    JAVA_INT,
                    JAVA_INT,
                    JAVA_INT,
                    JAVA_INT,
                    JAVA_INT,
                    JAVA_FLOAT,
                    ADDRESS,
                    JAVA_INT,
                    ADDRESS,
                    JAVA_INT,
                    JAVA_FLOAT,
                    ADDRESS,
                    JAVA_INT));

    @SuppressWarnings("restricted") // Calling a native library is the point.
    private static MethodHandle link(String routine, FunctionDescriptor signature) {
        String name = (JAVA_FLOAT.byteSize() == 4 ? "cblas_s" : "cblas_d") + routine;
        MemorySegment address =
                Copies.data(MethodHandles.lookup(), SymbolLookup.class).findOrThrow(name);
        return Linker.nativeLinker().downcallHandle(address, signature, Linker.Option.critical(true));
    }

    @Override
    public double dot(Stage stage) {
        StageF32 s = (StageF32) stage;
        try {
            return (float) DOT.invokeExact(s.k, ofArray(s.a), 1, ofArray(s.b), 1);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public double gemv(Stage stage) {
        StageF32 s = (StageF32) stage;
        try {
            GEMV.invokeExact(
                    ROW_MAJOR, AS_IS, s.m, s.k, ONE, ofArray(s.a), s.k, ofArray(s.b), 1, ZERO, ofArray(s.c), 1);
            return 0;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public double gemm(Stage stage) {
        StageF32 s = (StageF32) stage;
        try {
            GEMM.invokeExact(
                    ROW_MAJOR,
                    AS_IS,
                    AS_IS,
                    s.m,
                    s.n,
                    s.k,
                    ONE,
                    ofArray(s.a),
                    s.k,
                    ofArray(s.b),
                    s.n,
                    ZERO,
                    ofArray(s.c),
                    s.n);
            return 0;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
