package dev.himada.spark;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Storage;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** What one task sees of its executor: the process, which engine it got, how many are open, and if it has threads. */
record Probe(long pid, int engine, int openEngines, boolean threaded) implements Serializable {
    /** One probe for each of some tasks, which also have a bucket tuned and so cause an event. */
    static JavaRDD<Probe> tasks(SparkSession spark, int count) {
        return JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(Collections.nCopies(count, 0), count)
                .map(unused -> take());
    }

    static int countOpenEngines() {
        return (int) Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("himada-adapt"))
                .count();
    }

    /** Waits for events, which travel apart from a job's results. */
    static void awaitEventsFrom(int executors) {
        Instant deadline = Instant.now().plus(Duration.ofSeconds(30));
        while (HimadaPlugin.events().stream()
                                .map(ExecutorEvent::executorId)
                                .distinct()
                                .count()
                        < executors
                && Instant.now().isBefore(deadline)) {
            LockSupport.parkNanos(10_000_000);
        }
    }

    private static Probe take() {
        AdaptiveEngine engine = HimadaPlugin.engine();
        engine.tune("sum.f32", Storage.HEAP, 1024);
        return new Probe(
                ProcessHandle.current().pid(),
                System.identityHashCode(engine),
                countOpenEngines(),
                engine.variants("matmul.f32").stream().anyMatch(name -> name.endsWith("-mt")));
    }
}
