package dev.himada.bench.grid;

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
    public String kind;

    @Param({})
    public String name;

    @Param({})
    public int threads;

    private DoubleSupplier body;
    private Runnable release;

    @Setup
    public void prepare() {
        ContenderKind.PreparedCall call = ContenderKind.valueOf(kind).prepare(Cell.decode(cell), name, threads);
        body = call.body();
        release = call.release();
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
