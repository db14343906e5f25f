package dev.himada;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.himada.api.Storage;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ThreadsTest {
    private static final float[] A = Engines.integers(300_000, 1);

    @TempDir
    Path home;

    private EngineBuilder threaded() {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "needs two processors");
        return Engines.quiet(home).backends("scalar").frozen(true).pin("dot.f32", "scalar-mt");
    }

    private static List<Thread> workers() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("himada-worker"))
                .toList();
    }

    @Test
    void virtualThreadsShareOneBoundedPoolWhichParksAndEnds() throws Exception {
        List<Thread> others = workers();
        List<Thread> ours;
        try (AdaptiveEngine engine = threaded().threads(2).start()) {
            engine.tune("dot.f32", Storage.HEAP, A.length);
            assertThat(engine.selectedName("dot.f32", A.length)).isEqualTo("scalar-mt");
            try (ExecutorService callers = Executors.newVirtualThreadPerTaskExecutor()) {
                for (Future<Float> dot :
                        callers.invokeAll(Collections.<Callable<Float>>nCopies(500, () -> engine.dot(A, A)))) {
                    assertThat(dot.get()).isEqualTo(engine.dot(A, A));
                }
            }
            ours = workers().stream().filter(thread -> !others.contains(thread)).toList();
            assertThat(ours).hasSize(1);
            Engines.await(() -> ours.getFirst().getState() == Thread.State.WAITING);
        }
        assertThat(ours).noneMatch(Thread::isAlive);
    }

    @Test
    void aUsersExecutorDoesTheHelpingAndMayRefuseOrStall() {
        AtomicInteger submitted = new AtomicInteger();
        float expected = Engines.dot(A, A);
        for (Executor executor :
                List.<Executor>of(task -> new Thread(task).start(), Runnable::run, task -> {}, task -> {
                    throw new RejectedExecutionException();
                })) {
            submitted.set(0);
            try (AdaptiveEngine engine = threaded()
                    .persist(false)
                    .executor(task -> {
                        submitted.incrementAndGet();
                        executor.execute(task);
                    })
                    .start()) {
                engine.tune("dot.f32", Storage.HEAP, A.length);
                assertThat(engine.dot(A, A)).isEqualTo(expected);
                assertThat(submitted).hasPositiveValue();
            }
        }
    }

    @Test
    void oneThreadMeansNoThreadedVariant() {
        try (AdaptiveEngine engine = Engines.quiet(home).threads(1).start()) {
            assertThat(engine.variants("matmul.f32")).isNotEmpty().noneMatch(name -> name.endsWith("-mt"));
        }
    }

    @Test
    void deterministicModeGivesTheSameBitsOnEveryBackEndAndThreadCount() {
        Random random = new Random(1);
        float[] a = new float[300 * 300];
        IntStream.range(0, a.length).forEach(i -> a[i] = (float) random.nextGaussian());
        Set<List<Integer>> results = new HashSet<>();
        List<String> variants;
        try (AdaptiveEngine engine = Engines.quiet(home).deterministic(true).start()) {
            variants = engine.variants("dot.f32").stream()
                    .filter(name -> name.contains("-exact"))
                    .toList();
            engine.tune("dot.f32", Storage.HEAP, 64);
            assertThat(engine.selectedName("dot.f32", 64)).contains("-exact");
        }
        for (String variant : variants) {
            // A frozen engine's tune() readies the pinned variants, and races none.
            try (AdaptiveEngine engine = Engines.quiet(home)
                    .deterministic(true)
                    .frozen(true)
                    .pin("dot.f32", variant)
                    .pin("matmul.f32", variant)
                    .pin("softmax.f32", variant)
                    .start()) {
                float[] c = new float[a.length];
                for (int pass = 0; pass < 2; pass++) {
                    engine.matmul(a, a, c, 300);
                    engine.softmax(c, c);
                    results.add(List.of(Float.floatToIntBits(engine.dot(a, a)), Arrays.hashCode(c)));
                    engine.tune();
                }
                assertThat(engine.selectedName("matmul.f32", 300)).isEqualTo(variant);
            }
        }
        assertThat(results).hasSize(1);
    }
}
