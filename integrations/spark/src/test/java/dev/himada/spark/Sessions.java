package dev.himada.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;

/** Spark sessions that stay on the loopback interface and keep their files in a given folder. */
final class Sessions {
    private Sessions() {}

    static SparkSession.Builder on(String master, Path folder) {
        return SparkSession.builder()
                .master(master)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.sql.shuffle.partitions", 2)
                .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString());
    }

    static SparkSession.Builder withPlugin(String master, Path folder) {
        return on(master, folder)
                .config("spark.plugins", "dev.himada.spark.HimadaPlugin")
                .config("spark.himada.home", folder.resolve("himada").toString());
    }

    /** Two executor processes with the plugin. Jobs wait for both. */
    static SparkSession.Builder cluster(int cores, int megabytes, Path folder) throws IOException {
        // A worker insists on this folder, though the executors get every class from our class path.
        String home = Objects.requireNonNull(System.getenv("SPARK_HOME"), "SPARK_HOME, which the pom sets");
        Files.createDirectories(Path.of(home, "jars"));
        return withPlugin("local-cluster[2," + cores + "," + megabytes + "]", folder)
                .config("spark.executor.memory", megabytes + "m")
                .config("spark.cores.max", 2 * cores)
                .config("spark.scheduler.minRegisteredResourcesRatio", 1.0)
                .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "120s")
                .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
                .config("spark.executorEnv.JAVA_HOME", System.getProperty("java.home"))
                .config("spark.executorEnv.SPARK_SCALA_VERSION", "2.13");
    }
}
