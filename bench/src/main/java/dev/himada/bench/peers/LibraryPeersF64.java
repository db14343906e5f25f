package dev.himada.bench.peers;

import dev.himada.tools.workload.OperandsF64;
import dev.himada.tools.workload.VoidCall;
import dev.ludovic.netlib.blas.BLAS;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import org.ejml.concurrency.EjmlConcurrency;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.CommonOps_MT_DDRM;
import org.ejml.dense.row.mult.MatrixVectorMult_DDRM;
import org.ejml.dense.row.mult.VectorVectorMult_DDRM;

/**
 * Calls netlib and EJML on doubles. Their method names differ by type, so this cannot be generated from {@link
 * LibraryPeersF32}.
 */
final class LibraryPeersF64 {
    private LibraryPeersF64() {}

    static void addTo(Map<String, DoubleSupplier> peers, OperandsF64 s, int threads) {

        netlib(s).ifPresent(call -> peers.put("netlib", call));
        ejml(s, threads).ifPresent(call -> peers.put("ejml", call));
    }

    /** netlib is column-major, so it sees each matrix transposed. */
    private static Optional<DoubleSupplier> netlib(OperandsF64 s) {
        BLAS blas = PeerLibraries.netlib();
        return switch (s.operation) {
            case "dot" -> Optional.of(() -> blas.ddot(s.k, s.a, 1, s.b, 1));
            case "gemv" -> Optional.of(VoidCall.of(() -> blas.dgemv("T", s.k, s.m, 1, s.a, s.k, s.b, 1, 0, s.c, 1)));
            case "matmul" ->
                Optional.of(VoidCall.of(() -> blas.dgemm("N", "N", s.n, s.m, s.k, 1, s.b, s.n, s.a, s.k, 0, s.c, s.n)));
            default -> Optional.empty();
        };
    }

    private static Optional<DoubleSupplier> ejml(OperandsF64 s, int threads) {
        EjmlConcurrency.setMaxThreads(threads);
        boolean add = s.operation.equals("add");
        var a = DMatrixRMaj.wrap(s.m, s.k, s.a);
        var b = add ? DMatrixRMaj.wrap(1, s.k, s.b) : DMatrixRMaj.wrap(s.b.length / s.n, s.n, s.b);
        var c = DMatrixRMaj.wrap(s.m, s.c.length / s.m, s.c);
        s.onMove(() -> {
            a.data = s.a;
            b.data = s.b;
            c.data = s.c;
        });
        return switch (s.operation) {
            case "dot" -> Optional.of(() -> VectorVectorMult_DDRM.innerProd(a, b));
            case "sum" -> Optional.of(() -> CommonOps_DDRM.elementSum(a));
            case "add" -> Optional.of(VoidCall.of(() -> CommonOps_DDRM.add(a, b, c)));
            case "gemv" -> Optional.of(VoidCall.of(() -> MatrixVectorMult_DDRM.mult(a, b, c)));
            case "matmul" ->
                Optional.of(() -> {
                    if (threads > 1) {
                        CommonOps_MT_DDRM.mult(a, b, c);
                    } else {
                        CommonOps_DDRM.mult(a, b, c);
                    }
                    return 0;
                });
            default -> Optional.empty();
        };
    }
}
