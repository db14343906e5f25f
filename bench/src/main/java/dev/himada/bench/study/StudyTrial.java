package dev.himada.bench.study;

import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import dev.himada.api.Storage;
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
 * @param choice the contender in the plain grid, the garbage collector in the study of safepoints, and otherwise empty
 * @param libraries the file of each native peer that is present
 */
public record StudyTrial(
        Study study, Cell cell, int threads, boolean quick, String choice, Map<NativePeer, String> libraries) {
    static final String ENGINE = "engine";

    private static final Duration TURN = Duration.ofMillis(10);
    private static final int LONG_TURNS = 5;

    /** The pause before a turn on several threads, in which the workers of a {@link NativePeer} stop spinning. */
    private static final Duration REST = Duration.ofMillis(20);

    Workload work() {
        return cell.work();
    }

    /** Returns the shape, with a cube as one side. */
    public String size() {
        Workload work = work();
        boolean cube = work.shape().size() == 3 && work.m() == work.k() && work.k() == work.n();
        return cube ? work.n() + "^3" : Text.shape(work.shape());
    }

    /** Returns a tuned and paused engine without the BLAS back end. */
    AdaptiveEngine engine(UnaryOperator<EngineBuilder> settings) {
        AdaptiveEngine engine = cell.tuned(settings.apply(Cell.builder(threads).backends("vector", "native")));
        engine.pause();
        return engine;
    }

    AdaptiveEngine engine() {
        return engine(UnaryOperator.identity());
    }

    /** Returns the start of this trial's row. */
    ReportRow row(AdaptiveEngine engine) {
        return new ReportRow()
                .text("family", work().family())
                .aligned("size", size())
                .count("threads", threads)
                .text("variant", cell.selected(engine));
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

    /** Times one contender with no rival to take turns with. */
    Samples timeAlone(Turn turn) {
        return new InterleavedTimer(List.of(turn))
                .warm(LONG_TURNS)
                .run(LONG_TURNS, Duration.ZERO)
                .getFirst();
    }

    CallTurn longTurn(DoubleSupplier call) {
        return new CallTurn(call, Duration.ofMillis(quick ? 100 : 200));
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
        return work().family() + " " + size() + (cell.storage() == Storage.HEAP ? "" : " " + Text.label(cell.storage()))
                + (threads > 1 ? " on " + threads + " threads" : "") + (choice.isEmpty() ? "" : ", " + choice);
    }
}
