// Twins: f64
package dev.himada.bench.peers;

import static dev.himada.kernels.blas.CblasRoutine.NO_TRANSPOSE;
import static dev.himada.kernels.blas.CblasRoutine.ROW_MAJOR;
import static java.lang.foreign.MemorySegment.ofArray;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.himada.internal.Specializer;
import dev.himada.internal.jdk21.Jdk21;
import dev.himada.kernels.blas.CblasRoutine;
import dev.himada.kernels.blas.CblasType;
import dev.himada.tools.workload.Operands;
import dev.himada.tools.workload.OperandsF32;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/**
 * Calls a BLAS in the fastest way that Java has: critical downcalls, which read heap arrays in place. Each library gets
 * its own {@linkplain Specializer copy} of this class, so the JIT sees its handles as constants.
 */
final class BlasPeerCallsF32 implements BlasPeerCalls {
    private static final float ONE = 1;
    private static final float ZERO = 0;

    private static final MethodHandle DOT = link(CblasRoutine.DOT);
    private static final MethodHandle GEMV = link(CblasRoutine.GEMV);
    private static final MethodHandle GEMM = link(CblasRoutine.GEMM);

    private static MethodHandle link(CblasRoutine routine) {
        SymbolLookup library = Specializer.operation(MethodHandles.lookup(), SymbolLookup.class);
        return routine.link(library, CblasType.F32, JAVA_INT, Jdk21.criticalOption(true))
                .orElseThrow();
    }

    @Override
    public double dot(Operands operands) {
        OperandsF32 s = (OperandsF32) operands;
        try {
            return (float) DOT.invokeExact(s.k, ofArray(s.a), 1, ofArray(s.b), 1);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public double gemv(Operands operands) {
        OperandsF32 s = (OperandsF32) operands;
        try {
            GEMV.invokeExact(
                    ROW_MAJOR, NO_TRANSPOSE, s.m, s.k, ONE, ofArray(s.a), s.k, ofArray(s.b), 1, ZERO, ofArray(s.c), 1);
            return 0;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public double gemm(Operands operands) {
        OperandsF32 s = (OperandsF32) operands;
        try {
            GEMM.invokeExact(
                    ROW_MAJOR,
                    NO_TRANSPOSE,
                    NO_TRANSPOSE,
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
