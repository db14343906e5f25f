package dev.himada.bench.peers;

/** The routines of one native BLAS, called on a trial's operands of one type. */
interface BlasPeerCalls {
    double dot(TrialOperands operands);

    double gemv(TrialOperands operands);

    double gemm(TrialOperands operands);
}
