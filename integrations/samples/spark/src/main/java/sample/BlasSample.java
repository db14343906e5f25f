package sample;

import breeze.linalg.DenseMatrix;
import dev.himada.netlib.HimadaBlas;
import java.util.Arrays;

/** Multiplies two of Breeze's matrices, and says whose BLAS did it. */
public final class BlasSample {
    private BlasSample() {}

    public static void main(String[] args) {
        double[] ones = new double[256 * 256];
        Arrays.fill(ones, 1);
        DenseMatrix<Object> matrix = new breeze.linalg.DenseMatrix$mcD$sp(256, 256, ones);
        DenseMatrix<Object> product = breeze.linalg.operators.HasOps$.MODULE$
                .impl_OpMulMatrix_DMD_DMD_eq_DMD()
                .apply(matrix, matrix);
        System.out.println(product.apply(255, 255));
        System.out.println("Himada is active: " + HimadaBlas.isActive());
    }
}
