package dev.himada.bench.study;

import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.timing.ReportRow;
import dev.himada.tools.timing.Samples;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Times one contender of the plain grid under JMH, so that its figures compare with those of users' own JMH benchmarks. */
public class CallBenchmark {
    private static final int ITERATIONS = 5;

    private static DoubleSupplier body = () -> 0;

    @Benchmark
    public double run() {
        return body.getAsDouble();
    }

    /** Returns the time and the allocation of a call. JMH does not fork, since a trial already has a JVM of its own. */
    static ReportRow measure(DoubleSupplier call, boolean quick) {
        body = call;
        // The compiler's blackholes need flags that only JMH's own forks get.
        System.setProperty("jmh.blackhole.autoDetect", "false");
        TimeValue iteration = TimeValue.milliseconds(quick ? 100 : 200);
        RunResult result;
        try {
            result = new Runner(new OptionsBuilder()
                            .include(CallBenchmark.class.getName())
                            .mode(Mode.AverageTime)
                            .timeUnit(TimeUnit.NANOSECONDS)
                            .forks(0)
                            .warmupIterations(ITERATIONS)
                            .warmupTime(iteration)
                            .measurementIterations(ITERATIONS)
                            .measurementTime(iteration)
                            .addProfiler(GCProfiler.class)
                            .verbosity(VerboseMode.SILENT)
                            .shouldFailOnError(true)
                            .build())
                    .runSingle();
        } catch (RunnerException e) {
            throw CommandException.failed("JMH failed: " + e.getMessage());
        }
        Samples nanos = new Samples();
        Samples bytes = new Samples();
        for (IterationResult one : result.getAggregatedResult().getIterationResults()) {
            nanos.add(one.getPrimaryResult().getScore());
            bytes.add(Objects.requireNonNull(one.getSecondaryResults().get("gc.alloc.rate.norm"))
                    .getScore());
        }
        return new ReportRow().keep("time", nanos).keep("bytes", bytes);
    }
}
