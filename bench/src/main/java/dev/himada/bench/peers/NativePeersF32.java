// Twins: f64
package dev.himada.bench.peers;

import static dev.himada.kernels.blas.CblasRoutine.NO_TRANSPOSE;
import static dev.himada.kernels.blas.CblasRoutine.ROW_MAJOR;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.himada.internal.Specializer;
import dev.himada.internal.jdk21.Jdk21;
import dev.himada.kernels.blas.CblasRoutine;
import dev.himada.kernels.blas.CblasType;
import dev.himada.tools.timing.PeerFunction;
import dev.himada.tools.workload.OperandsF32;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The contenders that the native libraries supply for a trial. They are called in the fastest way that Java has: critical downcalls, which read
 * heap arrays in place. */
@SuppressWarnings("restricted") // Calling a native library is the point.
final class NativePeersF32 {
    /** LIBXSMM is made for products that fit the inner caches. */
    private static final int LONGEST_LIBXSMM_SIDE = 128;

    private static final float ONE = 1;
    private static final float ZERO = 0;

    /** Stands for one of the trial's arrays in a list of arguments. */
    private enum Slot {
        A,
        B,
        C
    }

    private NativePeersF32() {}

    static Optional<DoubleSupplier> of(OperandsF32 s, NativePeer peer, String file, int threads) {
        return switch (peer) {
            case OPENBLAS, MKL ->
                List.of("dot", "gemv", "matmul").contains(s.operation)
                        ? Optional.of(blas(s, peer.open(file, threads)))
                        : Optional.empty();
            case LIBXSMM ->
                s.operation.equals("matmul") && Math.max(s.m, Math.max(s.k, s.n)) <= LONGEST_LIBXSMM_SIDE
                        ? libxsmm(s, peer.open(file, 1))
                        : Optional.empty();
            case FAISS -> Optional.empty();
        };
    }

    private static DoubleSupplier blas(OperandsF32 s, SymbolLookup library) {
        CblasRoutine routine = s.operation.equals("dot")
                ? CblasRoutine.DOT
                : s.operation.equals("gemv") ? CblasRoutine.GEMV : CblasRoutine.GEMM;
        MethodHandle function = routine.link(library, CblasType.F32, JAVA_INT, Jdk21.criticalOption(true))
                .orElseThrow();
        return switch (routine) {
            case DOT -> bind(s, function, s.k, Slot.A, 1, Slot.B, 1);
            case GEMV ->
                bind(s, function, ROW_MAJOR, NO_TRANSPOSE, s.m, s.k, ONE, Slot.A, s.k, Slot.B, 1, ZERO, Slot.C, 1);
            case GEMM ->
                bind(
                        s,
                        MethodHandles.insertArguments(function, 0, ROW_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE),
                        s.m,
                        s.n,
                        s.k,
                        ONE,
                        Slot.A,
                        s.k,
                        Slot.B,
                        s.n,
                        ZERO,
                        Slot.C,
                        s.n);
        };
    }

    private static Optional<DoubleSupplier> libxsmm(OperandsF32 s, SymbolLookup library) {
        // A null pointer asks for a default. The zero serves as beta, as no flags and as no prefetching.
        MemorySegment none = MemorySegment.NULL;
        MemorySegment zero = Arena.ofAuto().allocate(Long.BYTES);
        String dispatch = Float.SIZE == Integer.SIZE ? "libxsmm_smmdispatch" : "libxsmm_dmmdispatch";
        MemorySegment kernel = PeerFunction.of(
                        library, dispatch, s.n, s.m, s.k, none, none, none, none, zero, zero, zero)
                .pointer();
        if (kernel.address() == 0) {
            return Optional.empty();
        }
        MethodHandle function = Linker.nativeLinker()
                .downcallHandle(
                        kernel, FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, ADDRESS), Jdk21.criticalOption(true));
        // LIBXSMM is column-major, so it sees each matrix transposed.
        return Optional.of(bind(s, function, Slot.B, Slot.A, Slot.C));
    }

    /** Returns a call with these arguments, of which only the arrays are read anew each time. */
    private static DoubleSupplier bind(OperandsF32 s, MethodHandle function, Object... arguments) {
        MethodHandle bound = function.asType(function.type().changeReturnType(double.class));
        for (int i = arguments.length - 1; i >= 0; i--) {
            bound = arguments[i] instanceof Slot ? bound : MethodHandles.insertArguments(bound, i, arguments[i]);
        }
        int[] order = Stream.of(arguments)
                .filter(Slot.class::isInstance)
                .mapToInt(slot -> ((Slot) slot).ordinal())
                .toArray();
        MethodType onArrays =
                MethodType.methodType(double.class, MemorySegment.class, MemorySegment.class, MemorySegment.class);
        ToDoubleFunction<OperandsF32> call = Specializer.newCopy(
                MethodHandles.lookup(), CriticalCallF32.class, MethodHandles.permuteArguments(bound, onArrays, order));
        return () -> call.applyAsDouble(s);
    }
}
