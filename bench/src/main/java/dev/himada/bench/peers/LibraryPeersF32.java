// Twins: f64
package dev.himada.bench.peers;

import dev.himada.tools.workload.OperandsF32;
import dev.himada.tools.workload.VoidCall;
import dev.ludovic.netlib.blas.BLAS;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import org.ejml.concurrency.EjmlConcurrency;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.ejml.dense.row.CommonOps_MT_FDRM;
import org.ejml.dense.row.mult.MatrixVectorMult_FDRM;
import org.ejml.dense.row.mult.VectorVectorMult_FDRM;

/** Calls the Java libraries on floats. Lucene has only f32. */
final class LibraryPeersF32 {
    private LibraryPeersF32() {}

    static void addTo(Map<String, DoubleSupplier> peers, OperandsF32 s, int threads) {
        // Master only.
        if (s.operation.equals("dot")) {
            peers.put("lucene", LuceneCalls.dot(s));
        }
        // End of master only.
        netlib(s).ifPresent(call -> peers.put("netlib", call));
        ejml(s, threads).ifPresent(call -> peers.put("ejml", call));
    }

    /** netlib is column-major, so it sees each matrix transposed. */
    private static Optional<DoubleSupplier> netlib(OperandsF32 s) {
        BLAS blas = PeerLibraries.netlib();
        return switch (s.operation) {
            case "dot" -> Optional.of(() -> blas.sdot(s.k, s.a, 1, s.b, 1));
            case "gemv" -> Optional.of(VoidCall.of(() -> blas.sgemv("T", s.k, s.m, 1, s.a, s.k, s.b, 1, 0, s.c, 1)));
            case "matmul" ->
                Optional.of(VoidCall.of(() -> blas.sgemm("N", "N", s.n, s.m, s.k, 1, s.b, s.n, s.a, s.k, 0, s.c, s.n)));
            default -> Optional.empty();
        };
    }

    private static Optional<DoubleSupplier> ejml(OperandsF32 s, int threads) {
        EjmlConcurrency.setMaxThreads(threads);
        boolean add = s.operation.equals("add");
        var a = FMatrixRMaj.wrap(s.m, s.k, s.a);
        var b = add ? FMatrixRMaj.wrap(1, s.k, s.b) : FMatrixRMaj.wrap(s.b.length / s.n, s.n, s.b);
        var c = FMatrixRMaj.wrap(s.m, s.c.length / s.m, s.c);
        s.onMove(() -> {
            a.data = s.a;
            b.data = s.b;
            c.data = s.c;
        });
        return switch (s.operation) {
            case "dot" -> Optional.of(() -> VectorVectorMult_FDRM.innerProd(a, b));
            case "sum" -> Optional.of(() -> CommonOps_FDRM.elementSum(a));
            case "add" -> Optional.of(VoidCall.of(() -> CommonOps_FDRM.add(a, b, c)));
            case "gemv" -> Optional.of(VoidCall.of(() -> MatrixVectorMult_FDRM.mult(a, b, c)));
            case "matmul" ->
                Optional.of(() -> {
                    if (threads > 1) {
                        CommonOps_MT_FDRM.mult(a, b, c);
                    } else {
                        CommonOps_FDRM.mult(a, b, c);
                    }
                    return 0;
                });
            default -> Optional.empty();
        };
    }
}
