package dev.himada.bench.grid;

import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import dev.himada.api.Storage;
import dev.himada.bench.peers.LuceneCalls;
import dev.himada.tools.workload.Operands;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Times one contender on one cell. Each pair gets a JVM of its own, so no other call shapes its compiled code. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, and then calls prepare.
public class CallBenchmark {
    @Param({})
    public String cell;

    @Param({})
    public String contender;

    @Param({})
    public int threads;

    private DoubleSupplier body;
    private Runnable release = () -> {};

    /** Lucene and the plain loop work on arrays, whatever the cell's storage. A variant is pinned, so that it pays for dispatch too. */
    @Setup
    public void prepare() {
        Cell timed = Cell.decode(cell);
        body = switch (contender) {
            case Grid.PLAIN -> Operands.of(timed.work(), Storage.HEAP).plainLoop();
            case Grid.LUCENE -> LuceneCalls.of(timed.work());
            case Grid.ENGINE -> call(timed, Cell.builder(threads), engine -> {});
            case Grid.DETERMINISTIC -> call(timed, Cell.builder(threads).deterministic(true), engine -> {});
            default ->
                call(
                        timed,
                        Cell.builder(threads).pin(timed.work().family(), contender),
                        engine -> timed.requireSelected(engine, contender));
        };
    }

    /** The check also runs at the end, because the engine drops a variant that fails during the run. */
    private DoubleSupplier call(Cell timed, EngineBuilder builder, Consumer<AdaptiveEngine> check) {
        AdaptiveEngine engine = timed.tuned(builder);
        check.accept(engine);
        release = () -> {
            check.accept(engine);
            engine.close();
        };
        return timed.operands().call(engine);
    }

    @Benchmark
    public double run() {
        return body.getAsDouble();
    }

    @TearDown
    public void close() {
        release.run();
    }
}
