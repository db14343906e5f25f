package dev.himada.bench.peers;

/** The routines of one native BLAS, for stages of one type. */
interface BlasPeerCalls {
    double dot(TrialOperands operands);

    double gemv(TrialOperands operands);

    double gemm(TrialOperands operands);
}
