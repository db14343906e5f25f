package dev.himada.bench.harness;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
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
public record JmhForks(boolean quick, boolean allocation) {
    /** The key for a benchmark's overall result. A JMH group also has a result under each method's name. */
    public static final String WHOLE = "";

    /** Stops a fork from saving a profile, which would steer later forks and the user's own programs. */
    public static final String NO_PROFILE = "-Dhimada.persist=false";

    private static final int WARMUP_ITERATIONS = 5;
    private static final int ITERATIONS = 5;
    private static final int QUOTED_LINES = 4;

    /** Returns the options for one fork that measures the average time of the benchmarks that match a pattern. */
    public ChainedOptionsBuilder options(String benchmark) {
        TimeValue iteration = TimeValue.milliseconds(quick ? 100 : 200);
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(benchmark)
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(1)
                .warmupIterations(WARMUP_ITERATIONS)
                .warmupTime(iteration)
                .measurementIterations(ITERATIONS)
                .measurementTime(iteration)
                .jvmArgsAppend(NO_PROFILE)
                .shouldFailOnError(true);
        return allocation ? options.addProfiler(GCProfiler.class) : options;
    }

    /** Runs a fork, and adds its iterations or its failure to the samples. Each key is a method of a group, or {@link #WHOLE}. */
    public static void run(ChainedOptionsBuilder options, Map<String, Samples> samples) {
        // What a fork prints matters only if it fails, and would otherwise land in the middle of the table.
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        OutputFormat log = OutputFormatFactory.createFormatInstance(
                new PrintStream(printed, true, StandardCharsets.UTF_8), VerboseMode.SILENT);
        try {
            for (BenchmarkResult fork :
                    new Runner(options.build(), log).runSingle().getBenchmarkResults()) {
                for (IterationResult iteration : fork.getIterationResults()) {
                    Result<?> bytes = iteration.getSecondaryResults().get("gc.alloc.rate.norm");
                    samples.forEach((label, into) -> into.add(
                            nanos(iteration, label),
                            bytes == null ? OptionalDouble.empty() : OptionalDouble.of(bytes.getScore())));
                }
            }
        } catch (RunnerException e) {
            String why = rootCause(e)
                    + printed.toString(StandardCharsets.UTF_8)
                            .lines()
                            .filter(line -> !line.isBlank() && !line.startsWith("WARNING: "))
                            .limit(QUOTED_LINES)
                            .map(line -> "; " + line)
                            .collect(Collectors.joining());
            samples.values().forEach(each -> each.fail(why));
        }
    }

    private static double nanos(IterationResult iteration, String label) {
        Result<?> result = label.equals(WHOLE)
                ? iteration.getPrimaryResult()
                : iteration.getSecondaryResults().get(label);
        return Objects.requireNonNull(result, label).getScore();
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
