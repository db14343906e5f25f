package dev.himada.bench.study;

import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import dev.himada.api.Storage;
import dev.himada.bench.grid.Cell;
import dev.himada.bench.peers.NativePeer;
import dev.himada.bench.peers.TrialOperands;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.timing.CallTurn;
import dev.himada.tools.timing.InterleavedTimer;
import dev.himada.tools.timing.ReportRow;
import dev.himada.tools.timing.Samples;
import dev.himada.tools.timing.Turn;
import dev.himada.tools.workload.Workload;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * One workload of a study, whose contenders are all timed in one JVM. Its engines live as long as that JVM does.
 *
 * @param collector the garbage collector, such as {@code G1}, or empty for the JVM's own choice
 * @param libraries the file of each native peer that is present
 */
public record StudyTrial(
        Study study, Workload work, int threads, boolean quick, String collector, Map<NativePeer, String> libraries) {
    static final String ENGINE = "engine";

    private static final Duration TURN = Duration.ofMillis(10);

    /** The pause before a turn on several threads, in which the workers of a {@link NativePeer} stop spinning. */
    private static final Duration REST = Duration.ofMillis(20);

    /** Returns the shape, with a cube as one side. */
    public String size() {
        boolean cube = work.shape().size() == 3 && work.m() == work.k() && work.k() == work.n();
        return cube ? work.n() + "^3" : Text.shape(work.shape());
    }

    /** Where values are compared, the operands lie off the heap, so that all are aligned alike. */
    Cell cell() {
        return new Cell(work, study == Study.DATA ? Storage.OFF_HEAP : Storage.HEAP);
    }

    /** Returns a tuned and paused engine without the BLAS back end. */
    AdaptiveEngine engine(UnaryOperator<EngineBuilder> settings) {
        AdaptiveEngine engine =
                cell().tuned(settings.apply(Cell.builder(threads).backends("vector", "native")));
        engine.pause();
        return engine;
    }

    AdaptiveEngine engine() {
        return engine(UnaryOperator.identity());
    }

    /** Returns the start of this trial's row. */
    ReportRow row(AdaptiveEngine engine) {
        return new ReportRow()
                .text("family", work.family())
                .aligned("size", size())
                .count("threads", threads)
                .text("variant", cell().selected(engine));
    }

    static Turn turn(DoubleSupplier call) {
        return new CallTurn(call, TURN);
    }

    /** Checks that each rival gives the engine's answer, and times them, the engine and the others on the same moving arrays. */
    Map<String, Samples> compare(
            TrialOperands operands,
            AdaptiveEngine engine,
            Map<String, DoubleSupplier> rivals,
            Map<String, Turn> others) {
        DoubleSupplier call = operands.engine(engine);
        Predicate<DoubleSupplier> agrees = operands.agreementWith(call);
        Map<String, Turn> turns = new LinkedHashMap<>(Map.of(ENGINE, turn(call)));
        rivals.forEach((name, rival) -> {
            if (!agrees.test(rival)) {
                throw new IllegalStateException(name + " and the engine give different answers");
            }
            turns.put(name, turn(rival));
        });
        turns.putAll(others);
        return time(turns, operands::move);
    }

    Map<String, Samples> time(Map<String, Turn> turns, Consumer<Random> mover) {
        Iterator<Samples> times = new InterleavedTimer(List.copyOf(turns.values()))
                .beforeEachRound(mover)
                .resting(threads > 1 ? REST : Duration.ZERO)
                .settle(quick ? 6 : 10)
                .run(quick ? 5 : 9, Duration.ofMillis(quick ? 1200 : 3000))
                .iterator();
        Map<String, Samples> named = new LinkedHashMap<>();
        turns.keySet().forEach(name -> named.put(name, times.next()));
        return named;
    }

    static Samples of(Map<String, Samples> times, String name) {
        return times.getOrDefault(name, new Samples());
    }

    /** Returns the fastest rival, judged over all rounds. Taking the best of each round would favour lucky samples. */
    static String fastest(Map<String, Samples> times, Set<String> rivals) {
        return Collections.min(
                rivals,
                Comparator.comparingDouble(
                        name -> of(times, name).over(of(times, ENGINE)).median()));
    }

    @Override
    public String toString() {
        return work.family() + " " + size() + (threads > 1 ? " on " + threads + " threads" : "")
                + (collector.isEmpty() ? "" : " under " + collector);
    }
}
