package dev.himada.forked;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.himada.AdaptiveEngine;
import dev.himada.Jvm;
import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A compiled call allocates nothing. A JVM of its own keeps other tests out of the JIT's profiles. */
class AllocationTest {
    public static final class Program {
        private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

        /** The depth of a real program's calls matters, because the JIT inlines only so deep. */
        private static void deep(Runnable call) {
            deeper(call);
        }

        private static void deeper(Runnable call) {
            call.run();
        }

        private static long allocated(Runnable call) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 2000; i++) {
                deep(call);
            }
            return THREADS.getCurrentThreadAllocatedBytes() - before;
        }

        public static void main(String[] args) {
            float[] a = new float[256];
            float[] out = new float[256];
            Floats heap = Floats.of(a);
            Floats offHeap = Floats.of(Arena.ofAuto().allocate(1024));
            FloatCorpus corpus = FloatCorpus.of(FloatMatrix.of(offHeap, 1, 256));
            float[] rows = new float[1024 * 256];
            Random random = new Random(1);
            IntStream.range(0, rows.length).forEach(i -> rows[i] = random.nextFloat() - 0.5f);
            Floats query = Floats.of(Arrays.copyOf(rows, 256));
            FloatCorpus prefiltered =
                    FloatCorpus.of(FloatMatrix.of(rows, 1024, 256)).withPrefilter(Encoding.INT8);
            int[] ids = new int[1];
            float[] scores = new float[1];
            try (AdaptiveEngine engine = AdaptiveEngine.builder()
                    .backends(args)
                    .startupBudget(Duration.ZERO)
                    .start()) {
                Map<String, Runnable> calls = new LinkedHashMap<>();
                calls.put("add", () -> engine.add(a, a, out));
                calls.put("dot", () -> engine.dot(a, a));
                calls.put("mixed dot", () -> engine.dot(heap, offHeap));
                calls.put("matmul", () -> engine.matmul(a, a, out, 16));
                calls.put("top-k", () -> engine.topK(Metric.DOT, heap, corpus, ids, scores));
                calls.put("listed", () -> engine.score(Metric.COSINE, heap, corpus, ids, 1, scores));
                calls.put("prefiltered", () -> engine.topK(Metric.COSINE, query, prefiltered, ids, scores));
                var formula = engine.formula("y = k * exp(x) + y; s = sum(x)").bind();
                calls.put(
                        "formula",
                        () -> formula.set("x", a)
                                .set("y", out)
                                .set("k", 1)
                                .run()
                                .set("x", out)
                                .set("y", a)
                                .run());
                calls.put(
                        "mixed formula",
                        () -> formula.set("x", offHeap).set("y", out).run());
                calls.forEach((name, call) -> {
                    call.run();
                    engine.tune();
                    // Long enough for the callers to be compiled too, with all that they inline.
                    IntStream.range(0, name.equals("prefiltered") ? 10 : 200).forEach(round -> allocated(call));
                    long end = System.nanoTime() + 10_000_000_000L;
                    while (allocated(call) > 0 && System.nanoTime() < end) {}
                    System.out.println(name + " " + Math.min(allocated(call), allocated(call)));
                });
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"native", "vector"})
    void callsAllocateNothing(String backend, @TempDir Path home) throws Exception {
        List<String> flags = List.of("--enable-native-access=ALL-UNNAMED", "--add-modules=jdk.incubator.vector");
        assertThat(Jvm.run(home, Program.class, flags, backend).out().lines())
                .containsExactly(
                        "add 0",
                        "dot 0",
                        "mixed dot 0",
                        "matmul 0",
                        "top-k 0",
                        "listed 0",
                        "prefiltered 0",
                        "formula 0",
                        "mixed formula 0");
    }
}
