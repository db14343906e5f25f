package dev.himada.kernels.gpu.driver;

/** The buffers and factors of {@code c = alpha·a·b + beta·c}, where a is m×k and b is k×n once any transpose is taken.
 *
 * @param bOffset the element of its buffer at which b starts
 */
public record GemmArguments(
        int m,
        int k,
        int n,
        long a,
        boolean aTransposed,
        long b,
        boolean bTransposed,
        double alpha,
        double beta,
        long c,
        long bOffset) {
    public GemmArguments(
            int m,
            int k,
            int n,
            long a,
            boolean aTransposed,
            long b,
            boolean bTransposed,
            double alpha,
            double beta,
            long c) {
        this(m, k, n, a, aTransposed, b, bTransposed, alpha, beta, c, 0);
    }
}
