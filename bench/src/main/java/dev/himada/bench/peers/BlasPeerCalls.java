package dev.himada.bench.peers;

import dev.himada.tools.workload.Operands;

/** The routines of one native BLAS, called on a trial's operands of one type. */
interface BlasPeerCalls {
    double dot(Operands operands);

    double gemv(Operands operands);

    double gemm(Operands operands);
}
