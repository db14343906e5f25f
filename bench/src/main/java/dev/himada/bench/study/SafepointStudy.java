package dev.himada.bench.study;

import dev.himada.AdaptiveEngine;
import dev.himada.tools.timing.CallTurn;
import dev.himada.tools.timing.InterleavedTimer;
import dev.himada.tools.timing.ReportRow;
import dev.himada.tools.timing.Samples;
import dev.himada.tools.timing.Turn;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** Times {@code System.gc()} while another thread is in a long call, and while none is, on the same live heap. */
final class SafepointStudy {
    private SafepointStudy() {}

    static ReportRow measure(StudyTrial trial) {
        AdaptiveEngine engine = trial.engine();
        Turn call = new CallTurn(trial.cell().operands().call(engine), Duration.ZERO);
        long callNanos = 1;
        for (int i = 0; i < 3; i++) {
            callNanos = Math.max(1, (long) call.take());
            collect();
        }
        Iterator<Duration> delays =
                new Random(1).longs(0, callNanos).mapToObj(Duration::ofNanos).iterator();
        // The timer's random order matters, because the Serial collector compacts fully on every fourth collection.
        List<Samples> times = new InterleavedTimer(
                        List.<Turn>of(SafepointStudy::collect, () -> collectDuring(call, delays.next())))
                .run(trial.quick() ? 9 : 25, Duration.ZERO);
        return trial.row(engine)
                .text("collector", trial.collector())
                .time("idle", times.getFirst())
                .time("in a call", times.getLast())
                .ratio("ratio", times.getLast(), times.getFirst());
    }

    private static double collectDuring(Turn call, Duration delay) {
        CompletableFuture<Boolean> started = new CompletableFuture<>();
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> caller = CompletableFuture.runAsync(
                () -> {
                    started.complete(true);
                    while (!done.get()) {
                        call.wake();
                    }
                },
                task -> Thread.ofPlatform().daemon().start(task));
        started.join();
        InterleavedTimer.sleep(delay);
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
