package sample;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.ml.classification.LogisticRegression;
import org.apache.spark.ml.classification.MultilayerPerceptronClassifier;
import org.apache.spark.ml.clustering.KMeans;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.recommendation.ALS;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * Times jobs of MLlib on Fashion-MNIST. It is given that folder, and the jobs' names. It mentions nothing of Himada. Each line has a job, its
 * seconds, and a number from the fitted model, which should not depend on the BLAS.
 */
public final class MllibTiming {
    private static final int IMAGES = 20_000;
    private static final int PIXELS = 784;

    private MllibTiming() {}

    public static void main(String[] args) throws IOException {
        List<String> jobs = List.of(args).subList(1, args.length);
        byte[] pixels = read(Path.of(args[0], "train-images-idx3-ubyte.gz"), 16, IMAGES * PIXELS);
        byte[] labels = read(Path.of(args[0], "train-labels-idx1-ubyte.gz"), 8, IMAGES);
        try (SparkSession spark = SparkSession.builder().getOrCreate()) {
            JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
            var shared = context.broadcast(pixels);
            JavaRDD<Row> rows = context.parallelize(
                            IntStream.range(0, IMAGES).boxed().toList(), 2)
                    .map(id -> RowFactory.create(id, (double) labels[id], Vectors.dense(image(shared.value(), id))));
            Dataset<Row> images = spark.createDataFrame(
                            rows,
                            new StructType()
                                    .add("id", "int")
                                    .add("label", "double")
                                    .add("features", SQLDataTypes.VectorType()))
                    .cache();
            // An image rates every tenth pixel by its brightness.
            Dataset<Row> ratings = spark.createDataFrame(
                            rows.flatMap(MllibTiming::ratings),
                            new StructType()
                                    .add("user", "int")
                                    .add("item", "int")
                                    .add("rating", "float"))
                    .cache();
            System.out.println(images.count() + " images, " + ratings.count() + " ratings");

            time(jobs, "perceptron", () -> perceptron(images, 512, 256, 128));
            time(jobs, "wide-perceptron", () -> perceptron(images, 1024, 1024, 512));
            time(
                    jobs,
                    "k-means",
                    () -> new KMeans()
                            .setK(64)
                            .setMaxIter(10)
                            .setSeed(1)
                            .fit(images)
                            .summary()
                            .trainingCost());
            time(
                    jobs,
                    "logistic-regression",
                    () -> new LogisticRegression()
                            .setMaxIter(30)
                            .fit(images)
                            .interceptVector()
                            .apply(0));
            time(
                    jobs,
                    "als",
                    () -> new ALS()
                            .setRank(32)
                            .setMaxIter(3)
                            .setNumBlocks(2)
                            .setSeed(1)
                            .fit(ratings)
                            .itemFactors()
                            .where("id = 400")
                            .selectExpr("features[0]")
                            .first()
                            .getFloat(0));
        }
    }

    private static double perceptron(Dataset<Row> images, int first, int second, int imagesPerBlock) {
        return new MultilayerPerceptronClassifier()
                .setLayers(new int[] {PIXELS, first, second, 10})
                .setBlockSize(imagesPerBlock)
                .setMaxIter(30)
                .setSeed(1)
                .fit(images)
                .weights()
                .apply(0);
    }

    private static byte[] read(Path file, int headerBytes, int count) throws IOException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            in.skipNBytes(headerBytes);
            return in.readNBytes(count);
        }
    }

    private static double[] image(byte[] pixels, int id) {
        double[] image = new double[PIXELS];
        Arrays.setAll(image, i -> Byte.toUnsignedInt(pixels[id * PIXELS + i]) / 255.0);
        return image;
    }

    private static Iterator<Row> ratings(Row image) {
        Vector pixels = image.getAs(2);
        return IntStream.iterate(image.getInt(0) % 10, i -> i < PIXELS, i -> i + 10)
                .mapToObj(i -> RowFactory.create(image.getInt(0), i, (float) pixels.apply(i)))
                .iterator();
    }

    private static void time(List<String> jobs, String job, DoubleSupplier fit) {
        if (!jobs.contains(job)) {
            return;
        }
        long start = System.nanoTime();
        double check = fit.getAsDouble();
        System.out.printf(Locale.ROOT, "%-20s %6.1f s  %.6g%n", job, (double) (System.nanoTime() - start) / 1e9, check);
    }
}
