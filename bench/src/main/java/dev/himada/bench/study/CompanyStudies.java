package dev.himada.bench.study;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Floats;
import dev.himada.api.Storage;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.timing.CallTurn;
import dev.himada.tools.timing.InterleavedTimer;
import dev.himada.tools.timing.ReportRow;
import dev.himada.tools.timing.Samples;
import dev.himada.tools.timing.Turn;
import dev.himada.tools.workload.Operands;
import dev.himada.tools.workload.OperandsF32;
import dev.himada.tools.workload.RandomF32;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The studies that time something alone, and then while other threads call the engine. */
public final class CompanyStudies {
    private CompanyStudies() {}

    /** Returns a trial of contention for each size and kind of storage. */
    public static List<StudyTrial> contentionTrials(List<String> sizes, boolean quick) {
        return CellSelection.cells(List.of("dot"), sizes, List.of("heap"), quick).stream()
                .flatMap(cell -> Stream.of(Storage.HEAP, Storage.OFF_HEAP, Storage.SHARED)
                        .map(storage -> new Cell(cell.work(), storage)))
                .map(cell -> new StudyTrial(Study.CONTENTION, cell, 1, quick, "", Map.of()))
                .toList();
    }

    /** Times a caller of dot alone first, while this JVM has not yet run another kind of storage. */
    static ReportRow contention(StudyTrial trial) {
        Cell cell = trial.cell();
        AdaptiveEngine engine = cell.tuned(Cell.builder(1));
        boolean shared = cell.storage() == Storage.SHARED;
        DoubleSupplier call =
                shared ? onOneSegment(engine, cell.work().n()) : cell.operands().call(engine);
        Turn turn = trial.longTurn(call);
        Samples alone = trial.timeAlone(turn);

        List<DoubleSupplier> others;
        String company;
        if (shared) {
            others = Collections.nCopies(Math.max(1, Runtime.getRuntime().availableProcessors() - 1), call);
            company = others.size() + " more on the segment";
        } else {
            Storage other = cell.storage() == Storage.HEAP ? Storage.OFF_HEAP : Storage.HEAP;
            engine.tune(cell.work().family(), other, cell.work().sides());
            others = List.of(Operands.of(cell.work(), other).call(engine));
            company = other == Storage.HEAP ? "a heap caller" : "an off-heap caller";
        }
        Samples together = during(others.stream().map(StudyTrial::turn).toList(), () -> trial.timeAlone(turn));
        return new ReportRow()
                .text("family", cell.work().family())
                .count("size", cell.work().n())
                .text("storage", Text.label(cell.storage()))
                .text("company", company)
                .time("alone", alone)
                .time("in company", together)
                .ratio("slowdown", together.median() / alone.median());
    }

    private static DoubleSupplier onOneSegment(AdaptiveEngine engine, int length) {
        Floats both = OperandsF32.far(RandomF32.array(2L * length, 1), Storage.SHARED);
        Floats a = both.slice(0, length);
        Floats b = both.slice(length, length);
        return () -> engine.dot(a, b);
    }

    /** Times {@code System.gc()} while another thread is in a long call, and while none is, on the same live heap. */
    static ReportRow safepoints(StudyTrial trial) {
        AdaptiveEngine engine = trial.engine();
        Turn call = new CallTurn(trial.cell().operands().call(engine), Duration.ZERO);
        long callNanos = 1;
        for (int i = 0; i < 3; i++) {
            callNanos = Math.max(1, (long) call.take());
            collect();
        }
        Iterator<Duration> delays =
                new Random(1).longs(0, callNanos).mapToObj(Duration::ofNanos).iterator();
        Turn inCall = () -> during(List.of(call), () -> {
            InterleavedTimer.sleep(delays.next());
            return collect();
        });
        // The timer's random order matters, because the Serial collector compacts fully on every fourth collection.
        List<Samples> times = new InterleavedTimer(List.of(CompanyStudies::collect, inCall))
                .run(trial.quick() ? 9 : 25, Duration.ZERO);
        return trial.row(engine)
                .text("collector", trial.choice())
                .time("idle", times.getFirst())
                .time("in a call", times.getLast())
                .ratio("ratio", times.getLast(), times.getFirst());
    }

    private static double collect() {
        long start = System.nanoTime();
        System.gc();
        return (double) (System.nanoTime() - start);
    }

    /** Takes a measurement while each of the others repeats its turn on a thread of its own. */
    private static <T> T during(List<Turn> others, Supplier<T> measurement) {
        Phaser started = new Phaser(others.size() + 1);
        AtomicBoolean done = new AtomicBoolean();
        List<CompletableFuture<Void>> callers = others.stream()
                .map(other -> CompletableFuture.runAsync(
                        () -> {
                            started.arrive();
                            while (!done.get()) {
                                other.take();
                            }
                        },
                        task -> Thread.ofPlatform().daemon().start(task)))
                .toList();
        started.arriveAndAwaitAdvance();
        T result = measurement.get();
        done.set(true);
        callers.forEach(CompletableFuture::join);
        return result;
    }
}
