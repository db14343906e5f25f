package dev.himada.bench.study;

import dev.himada.bench.peers.TrialContender;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.DoubleSupplier;

/** Times {@code System.gc()} while another thread is in a long call, and while none is, on the same live heap. */
final class GcPauseTimer {
    private GcPauseTimer() {}

    static List<TrialResults.Times> measure(DoubleSupplier call, int rounds) throws InterruptedException {
        long callNanos = 1;
        for (int i = 0; i < 3; i++) {
            long start = System.nanoTime();
            var unused = call.getAsDouble();
            callNanos = Math.max(1, System.nanoTime() - start);
            collect();
        }
        Random random = new Random(1);
        List<Double> busy = new ArrayList<>();
        List<Double> idle = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            // The order is random, because the Serial collector compacts fully on every fourth collection, and a fixed
            // order would always put that on the same side.
            boolean idleFirst = random.nextBoolean();
            if (idleFirst) {
                idle.add(collect());
            }
            busy.add(collectDuring(call, random.nextLong(callNanos)));
            if (!idleFirst) {
                idle.add(collect());
            }
        }
        return List.of(
                new TrialResults.Times("engine", TrialContender.Role.ENGINE, busy),
                new TrialResults.Times("idle", TrialContender.Role.RIVAL, idle));
    }

    private static double collectDuring(DoubleSupplier call, long delayNanos) throws InterruptedException {
        AtomicBoolean done = new AtomicBoolean();
        CountDownLatch started = new CountDownLatch(1);
        CompletableFuture<Void> caller = CompletableFuture.runAsync(
                () -> {
                    started.countDown();
                    while (!done.get()) {
                        var unused = call.getAsDouble();
                    }
                },
                task -> Thread.ofPlatform().daemon().start(task));
        started.await();
        Thread.sleep(Duration.ofNanos(delayNanos));
        double nanos = collect();
        done.set(true);
        caller.join();
        return nanos;
    }

    private static double collect() {
        long start = System.nanoTime();
        System.gc();
        return (double) (System.nanoTime() - start);
    }
}
