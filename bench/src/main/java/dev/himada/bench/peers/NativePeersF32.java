// Twins: f64
package dev.himada.bench.peers;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.himada.internal.Specializer;
import dev.himada.tools.workload.OperandsF32;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;

/** The contenders that the native libraries supply for a trial. */
final class NativePeersF32 {
    /** LIBXSMM is made for products that fit the inner caches. */
    private static final int LONGEST_LIBXSMM_SIDE = 128;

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
        BlasPeerCalls cblas = Specializer.newCopy(MethodHandles.lookup(), BlasPeerCallsF32.class, library);
        return switch (s.operation) {
            case "dot" -> () -> cblas.dot(s);
            case "gemv" -> () -> cblas.gemv(s);
            default -> () -> cblas.gemm(s);
        };
    }

    private static Optional<DoubleSupplier> libxsmm(OperandsF32 s, SymbolLookup library) {
        // A null pointer asks for a default. The zero serves as beta, as no flags and as no prefetching.
        MemorySegment none = MemorySegment.NULL;
        MemorySegment zero = Arena.ofAuto().allocate(Long.BYTES);
        var kernel = (MemorySegment) Objects.requireNonNull(NativePeer.call(
                library,
                Float.SIZE == Integer.SIZE ? "libxsmm_smmdispatch" : "libxsmm_dmmdispatch",
                FunctionDescriptor.of(
                        ADDRESS, JAVA_INT, JAVA_INT, JAVA_INT, ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS,
                        ADDRESS),
                s.n,
                s.m,
                s.k,
                none,
                none,
                none,
                none,
                zero,
                zero,
                zero));
        if (kernel.address() == 0) {
            return Optional.empty();
        }
        ToDoubleFunction<OperandsF32> call = Specializer.newCopy(MethodHandles.lookup(), LibxsmmCallF32.class, kernel);
        return Optional.of(() -> call.applyAsDouble(s));
    }
}
