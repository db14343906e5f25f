package dev.himada.internal.parallel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkersTest {
    private static Job job(IntConsumer body) {
        return new Job() {
            @Override
            protected void run(int part) {
                body.accept(part);
            }
        };
    }

    @Test
    @Timeout(60)
    void everyPartRunsOnceHoweverManyCallersCompete() throws Exception {
        try (Workers workers = new Workers(3, null);
                ExecutorService callers = Executors.newFixedThreadPool(6)) {
            for (Future<Object> caller : callers.invokeAll(Collections.<Callable<Object>>nCopies(6, () -> {
                AtomicIntegerArray runs = new AtomicIntegerArray(7);
                Job job = job(runs::incrementAndGet);
                for (int round = 1; round <= 3000; round++) {
                    workers.run(job, runs.length());
                    assertThat(runs.get(round % 7)).isEqualTo(round);
                }
                return runs;
            }))) {
                assertThat(caller.get())
                        .hasToString(Collections.nCopies(7, 3000).toString());
            }
        }
    }

    @Test
    @Timeout(60)
    void noHelperIsRecruitedWhileCallersFillTheThreads() throws Exception {
        AtomicInteger recruited = new AtomicInteger();
        CountDownLatch inside = new CountDownLatch(1);
        CompletableFuture<Void> leave = new CompletableFuture<>();
        try (Workers workers = new Workers(2, task -> recruited.incrementAndGet())) {
            Thread other = Thread.ofPlatform()
                    .start(() -> workers.run(
                            job(part -> {
                                inside.countDown();
                                leave.join();
                            }),
                            1));
            inside.await();
            workers.run(job(part -> {}), 8);
            assertThat(recruited).hasValue(0);
            leave.complete(null);
            other.join();
            workers.run(job(part -> {}), 8);
            assertThat(recruited).hasValue(1);
        }
    }

    @Test
    @Timeout(60)
    void aHelpersFailureReachesTheCaller() {
        Thread caller = Thread.currentThread();
        CompletableFuture<Void> helped = new CompletableFuture<>();
        try (Workers workers = new Workers(2, null)) {
            assertThatThrownBy(() -> workers.run(
                            job(part -> {
                                if (Thread.currentThread() != caller) {
                                    helped.complete(null);
                                    throw new ArithmeticException("planted");
                                }
                                helped.join();
                            }),
                            2))
                    .isInstanceOf(ArithmeticException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3, 4, 13})
    void theCallerRunsTheRangesOfHelpersThatNeverCome(int parts) {
        List<Integer> order = new ArrayList<>();
        try (Workers workers = new Workers(4, task -> {})) {
            workers.run(job(order::add), parts);
        }
        assertThat(order).isEqualTo(IntStream.range(0, parts).boxed().toList());
    }

    @Test
    @Timeout(60)
    void eachThreadStartsOnItsOwnRange() {
        Map<String, Integer> firstParts = new ConcurrentHashMap<>();
        Phaser started = new Phaser(3);
        try (Workers workers = new Workers(3, null)) {
            workers.run(
                    job(part -> {
                        if (firstParts.putIfAbsent(Thread.currentThread().getName(), part) == null) {
                            started.arriveAndAwaitAdvance();
                        }
                    }),
                    12);
        }
        assertThat(firstParts)
                .isEqualTo(Map.of(Thread.currentThread().getName(), 0, "himada-worker-1", 4, "himada-worker-2", 8));
    }
}
