package dev.himada.bench;

/** The routines of one native BLAS, for stages of one type. */
interface Cblas {
    double dot(Stage stage);

    double gemv(Stage stage);

    double gemm(Stage stage);
}
