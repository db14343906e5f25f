package dev.himada.forked;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import dev.himada.Jvm;
import dev.himada.VectorIndex;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatWeights;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs programs under tight limits on memory. */
class MemoryTest {
    @TempDir
    Path home;

    /** Returns the megabytes that the JVM has allocated for arenas and direct buffers. */
    static long nativeMegabytes() throws Exception {
        String summary = (String) ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "vmNativeMemory",
                        new Object[] {new String[] {"summary", "scale=KB"}},
                        new String[] {String[].class.getName()});
        Matcher other = Pattern.compile("Other \\(reserved=(\\d+)KB").matcher(summary);
        return other.find() ? Long.parseLong(other.group(1)) >> 10 : 0;
    }

    static long heapMegabytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20;
    }

    static final class SmallDirectLimit {
        public static void main(String[] args) throws Exception {
            useMemory();
            while (nativeMegabytes() > 0) {
                System.gc();
            }
        }

        private static void useMemory() throws Exception {
            float[] ones = new float[768 * 4096];
            Arrays.fill(ones, 1);
            try (AdaptiveEngine engine = AdaptiveEngine.builder().threads(1).start();
                    ExecutorService threads = Executors.newFixedThreadPool(32)) {
                Callable<Float> product = () -> {
                    float[] c = new float[512 * 512];
                    FloatMatrix a = FloatMatrix.of(Arrays.copyOf(ones, c.length), 512, 512);
                    engine.matmul(a, a, FloatMatrix.of(c, 512, 512));
                    return c[0];
                };
                for (Future<Float> result : threads.invokeAll(Collections.nCopies(128, product))) {
                    assertThat(result.get()).isEqualTo(512);
                }
                FloatWeights kept = FloatWeights.pack(FloatMatrix.of(ones, 768, 4096));
                ByteBuffer own = ByteBuffer.allocateDirect(9 << 20);
                // These are 720 MB of garbage, with next to none on the heap to start the collector.
                for (int i = 0; i < 60; i++) {
                    FloatWeights.pack(FloatMatrix.of(ones, 768, 4096));
                }
                assertThat(nativeMegabytes()).isLessThan(400);
                float[] row = new float[4096];
                engine.matmul(FloatMatrix.of(Arrays.copyOf(ones, 768), 1, 768), kept, FloatMatrix.of(row, 1, 4096));
                assertThat(row).containsOnly(768);
                Reference.reachabilityFence(own);
            }
        }
    }

    @Test
    void nativeMemoryLeavesTheDirectLimitToTheProgramAndIsFreed() throws Exception {
        Jvm.run(
                home,
                SmallDirectLimit.class,
                List.of("-Xmx256m", "-XX:MaxDirectMemorySize=10m", "-XX:NativeMemoryTracking=summary"));
    }

    static final class LargeCalls {
        private static void search(AdaptiveEngine engine) {
            int k = 100_000;
            FloatMatrix queries = FloatMatrix.of(new float[40], 40, 1);
            engine.topK(
                    Metric.DOT,
                    queries,
                    FloatCorpus.of(FloatMatrix.of(new float[k], k, 1)),
                    k,
                    new int[40 * k],
                    new float[40 * k]);
        }

        public static void main(String[] args) throws Exception {
            try (AdaptiveEngine engine = AdaptiveEngine.builder()
                    .frozen(true)
                    .pin("matmul.f64", "blas")
                    .start()) {
                search(engine);
                assertThat(heapMegabytes()).isLessThan(20);
                double[] a = new double[600 * 600];
                engine.tune("matmul.f64", Storage.HEAP, 600);
                engine.matmul(a, a, new double[a.length], 600);
                assertThat(nativeMegabytes()).isLessThan(32);
            }
            assertThat(nativeMegabytes()).isZero();
        }
    }

    @Test
    void poolsStaySmallAndAreEmptiedByClosing() throws Exception {
        Jvm.run(home, LargeCalls.class, List.of("-Xmx256m", "-XX:NativeMemoryTracking=summary"));
    }

    static final class FullIndex {
        /** These rows take 8 MB, which leaves room for the sample of 4 MB from which a prefilter finds its centre. */
        private static final int REMOVED = 2000;

        /** Gives the test room to go on once the heap is full. */
        private static final byte[][] RESERVE = {new byte[900_000]};

        public static void main(String[] args) throws Exception {
            try (AdaptiveEngine engine = AdaptiveEngine.builder().frozen(true).start()) {
                VectorIndex<Integer, String> index = new VectorIndex<>(engine, Metric.DOT);
                float[] vector = new float[1024];
                index.put(0, vector, "");
                index.search(vector, 1);
                long before = heapMegabytes();
                int rows = fill(index, vector);
                assertThat(rows * 4L >> 10).as("megabytes of vectors").isGreaterThan(64 - before - 8);
                assertThat(index.size()).isEqualTo(rows - REMOVED);
                assertThat(index.get(rows)).isEmpty();
                assertThat(index.search(vector, 1).getFirst().entry().key()).isEqualTo(rows - 1);
                assertThat(nativeMegabytes()).isPositive();
                for (int key = REMOVED; key < rows - 1; key++) {
                    index.remove(key);
                }
                assertThat(heapMegabytes()).isLessThan(before + 6);
                assertThat(nativeMegabytes()).isZero();
                assertThat(index.get(rows - 1).orElseThrow().vector()[0]).isEqualTo(rows - 1);
            }
        }

        /** Adds rows until the heap is full, removes the first ones, and returns how many were added. */
        private static int fill(VectorIndex<Integer, String> index, float[] vector) {
            int rows = 0;
            try {
                for (; ; rows++) {
                    vector[0] = rows;
                    index.put(rows, vector, rows < REMOVED ? "first" : "");
                }
            } catch (OutOfMemoryError full) {
                RESERVE[0] = null;
            }
            index.removeIf("first"::equals);
            return rows;
        }
    }

    @Test
    void anIndexFillsTheHeapStaysWholeAndGivesItsMemoryBack() throws Exception {
        Jvm.run(home, FullIndex.class, List.of("-Xmx64m", "-XX:+UseG1GC", "-XX:NativeMemoryTracking=summary"));
    }
}
