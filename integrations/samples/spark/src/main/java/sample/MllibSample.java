package sample;

import dev.himada.netlib.HimadaBlas;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.ml.linalg.DenseMatrix;
import org.apache.spark.sql.SparkSession;

/** Multiplies MLlib's matrices on the executors, and counts the processes whose BLAS is Himada's. */
public final class MllibSample {
    private MllibSample() {}

    public static void main(String[] args) throws IOException {
        try (SparkSession spark = SparkSession.builder().getOrCreate()) {
            List<Long> active = JavaSparkContext.fromSparkContext(spark.sparkContext())
                    .parallelize(IntStream.range(0, 16).boxed().toList(), 16)
                    .filter(task -> multiplies() && HimadaBlas.isActive())
                    .map(task -> ProcessHandle.current().pid())
                    .distinct()
                    .collect();
            System.out.println("Himada multiplies in " + active.size() + " executor processes.");
        }
    }

    private static boolean multiplies() {
        DenseMatrix ones = DenseMatrix.ones(256, 256);
        return ones.multiply(ones).apply(255, 255) == 256;
    }
}
