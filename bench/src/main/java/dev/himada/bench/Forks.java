package dev.himada.bench;

import dev.himada.cli.tensor.ElementType;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.OptionalDouble;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormat;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs one JMH fork at a time, which leaves the caller free to interleave them. */
record Forks(boolean quick, boolean allocation, int threads) {
    private static final int WARMUP_ITERATIONS = 5;
    private static final int ITERATIONS = 5;
    private static final int QUOTED_LINES = 4;

    void time(Entry entry, Samples samples) {
        run(
                options(CallBenchmark.class)
                        .param("cell", entry.cell().encode())
                        .param("kind", entry.kind().name())
                        .param("name", entry.name())
                        .param("threads", Integer.toString(threads)),
                samples);
    }

    void timePeak(ElementType type, Samples samples) {
        run(options(type == ElementType.F32 ? FmaPeakF32.class : FmaPeakF64.class), samples);
    }

    private ChainedOptionsBuilder options(Class<?> benchmark) {
        TimeValue iteration = TimeValue.milliseconds(quick ? 100 : 200);
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(benchmark.getName())
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(1)
                .warmupIterations(WARMUP_ITERATIONS)
                .warmupTime(iteration)
                .measurementIterations(ITERATIONS)
                .measurementTime(iteration)
                // A profile from one fork must not decide for the next, or for the user's own programs.
                .jvmArgsAppend("-Dhimada.persist=false")
                .shouldFailOnError(true);
        return allocation ? options.addProfiler(GCProfiler.class) : options;
    }

    private static void run(ChainedOptionsBuilder options, Samples samples) {
        // What a fork prints matters only if it fails, and would otherwise land in the middle of the table.
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        OutputFormat log = OutputFormatFactory.createFormatInstance(
                new PrintStream(printed, true, StandardCharsets.UTF_8), VerboseMode.SILENT);
        try {
            for (BenchmarkResult fork :
                    new Runner(options.build(), log).runSingle().getBenchmarkResults()) {
                for (IterationResult iteration : fork.getIterationResults()) {
                    Result<?> bytes = iteration.getSecondaryResults().get("gc.alloc.rate.norm");
                    samples.add(
                            iteration.getPrimaryResult().getScore(),
                            bytes == null ? OptionalDouble.empty() : OptionalDouble.of(bytes.getScore()));
                }
            }
        } catch (RunnerException e) {
            samples.fail(rootCause(e)
                    + printed.toString(StandardCharsets.UTF_8)
                            .lines()
                            .filter(line -> !line.isBlank() && !line.startsWith("WARNING: "))
                            .limit(QUOTED_LINES)
                            .map(line -> "; " + line)
                            .collect(Collectors.joining()));
        }
    }

    /** JMH attaches what a fork threw as a suppressed exception of a cause. */
    private static Throwable rootCause(Throwable problem) {
        if (problem.getSuppressed().length > 0) {
            return rootCause(problem.getSuppressed()[0]);
        }
        Throwable cause = problem.getCause();
        return cause == null ? problem : rootCause(cause);
    }
}
