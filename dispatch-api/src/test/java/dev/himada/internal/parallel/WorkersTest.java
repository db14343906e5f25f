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
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkersTest {
    private static void run(Workers workers, int parts, IntConsumer body) {
        workers.run(parts, 1, 1, (part, end) -> body.accept((int) part));
    }

    /** Returns the tree in which the pieces are joined. */
    private static String tree(Workers workers, long items, long partSize, long pieceSize) {
        List<String> nodes = new ArrayList<>();
        return nodes.get((int) workers.fold(items, partSize, pieceSize, new Fold() {
            @Override
            public synchronized long of(long first, long end) {
                nodes.add(first + "-" + end);
                return nodes.size() - 1;
            }

            @Override
            public synchronized long join(long left, long right) {
                nodes.add("(" + nodes.get((int) left) + " " + nodes.get((int) right) + ")");
                return nodes.size() - 1;
            }
        }));
    }

    @Test
    void piecesAreJoinedPairwiseAndStayWithinTheirParts() {
        assertThat(tree(Workers.NONE, 14, 14, 3)).isEqualTo("(((0-3 3-6) (6-9 9-12)) 12-14)");
        assertThat(tree(Workers.NONE, 14, 5, 3)).isEqualTo("(((0-3 3-5) (5-8 8-10)) (10-13 13-14))");
    }

    @Test
    void partsOfAPowerOfTwoOfPiecesKeepTheTreeOfOneThread() {
        try (Workers workers = new Workers(3, null)) {
            for (int items = 1; items < 70; items++) {
                for (int partSize = 3; partSize < items; partSize *= 2) {
                    assertThat(tree(workers, items, partSize, 3)).isEqualTo(tree(Workers.NONE, items, items, 3));
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4, 10, 100})
    void aFinalResultSkipsTheRest(int partSize) {
        List<Long> visited = new ArrayList<>();
        long found = Workers.NONE.fold(100, partSize, 1, new Fold() {
            @Override
            public long of(long first, long end) {
                visited.add(first);
                return first >= 13 ? first : 0;
            }

            @Override
            public boolean isFinal(long result) {
                return result > 0;
            }
        });
        assertThat(found).isEqualTo(13);
        assertThat(visited).hasSize(14);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 9})
    void aLimitedViewRecruitsNoMoreThanItsThreads(int most) {
        AtomicInteger recruited = new AtomicInteger();
        try (Workers workers = new Workers(5, task -> recruited.incrementAndGet())) {
            assertThat(workers.limitedTo(most).fold(40, 1, 1, (first, end) -> first))
                    .isEqualTo(780);
            assertThat(recruited).hasValue(Math.min(most, 5) - 1);
            assertThatThrownBy(() -> workers.limitedTo(0)).hasMessageContaining("at least 1 thread");
        }
    }

    @Test
    @Timeout(60)
    void everyPartRunsOnceHoweverManyCallersCompete() throws Exception {
        try (Workers workers = new Workers(3, null);
                ExecutorService callers = Executors.newFixedThreadPool(6)) {
            for (Future<Object> caller : callers.invokeAll(Collections.<Callable<Object>>nCopies(6, () -> {
                AtomicIntegerArray runs = new AtomicIntegerArray(7);
                for (int round = 1; round <= 3000; round++) {
                    run(workers, runs.length(), runs::incrementAndGet);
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
        try (Workers workers = new Workers(3, task -> {
            recruited.incrementAndGet();
            throw new RejectedExecutionException();
        })) {
            Thread other = Thread.ofPlatform()
                    .start(() -> run(workers, 2, part -> {
                        inside.countDown();
                        leave.join();
                    }));
            inside.await();
            run(workers, 8, part -> {});
            assertThat(recruited).hasValue(1);
            leave.complete(null);
            other.join();
            run(workers, 8, part -> {});
            assertThat(recruited).hasValue(3);
        }
    }

    @Test
    @Timeout(60)
    void aHelpersFailureReachesTheCaller() {
        Thread caller = Thread.currentThread();
        CompletableFuture<Void> helped = new CompletableFuture<>();
        try (Workers workers = new Workers(2, null)) {
            assertThatThrownBy(() -> run(workers, 2, part -> {
                        if (Thread.currentThread() != caller) {
                            helped.complete(null);
                            throw new ArithmeticException("planted");
                        }
                        helped.join();
                    }))
                    .isInstanceOf(ArithmeticException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3, 4, 13})
    void theCallerRunsTheRangesOfHelpersThatNeverCome(int parts) {
        List<Integer> order = new ArrayList<>();
        try (Workers workers = new Workers(4, task -> {})) {
            run(workers, parts, order::add);
        }
        assertThat(order).isEqualTo(IntStream.range(0, parts).boxed().toList());
    }

    @Test
    @Timeout(60)
    void eachThreadStartsOnItsOwnRange() {
        Map<String, Integer> firstParts = new ConcurrentHashMap<>();
        Phaser started = new Phaser(3);
        try (Workers workers = new Workers(3, null)) {
            run(workers, 12, part -> {
                if (firstParts.putIfAbsent(Thread.currentThread().getName(), part) == null) {
                    started.arriveAndAwaitAdvance();
                }
            });
        }
        assertThat(firstParts)
                .isEqualTo(Map.of(Thread.currentThread().getName(), 0, "himada-worker-1", 4, "himada-worker-2", 8));
    }
}
