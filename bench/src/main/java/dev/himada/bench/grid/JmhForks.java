package dev.himada.bench.grid;

import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.timing.Report;
import dev.himada.tools.timing.Samples;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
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

/** Runs JMH one fork at a time, so that the forks of several benchmarks can alternate. */
public record JmhForks(boolean quick, boolean allocation) {
    /** Stops a fork from saving a profile, which would steer later forks and the user's own programs. */
    public static final String NO_PROFILE = "-Dhimada.persist=false";

    private static final int ROUNDS = 3;
    private static final int WARMUP_ITERATIONS = 5;
    private static final int ITERATIONS = 5;
    private static final int QUOTED_LINES = 4;

    /** Returns the options for one fork that measures the average time of the benchmarks that match a pattern. */
    ChainedOptionsBuilder options(String benchmark) {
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

    /** Runs every fork once in each round, so that a change in the machine's speed affects all of them alike. */
    void run(List<Report.Step> forks, Report report) {
        report.run(Collections.nCopies(quick ? 1 : ROUNDS, forks).stream()
                .flatMap(List::stream)
                .toList());
    }

    /**
     * Returns the step that runs a fork and adds its iterations to samples. The key of each is JMH's label of a result: the
     * name of a method or a group, or of a profiler's figure.
     */
    static Report.Step fork(String label, ChainedOptionsBuilder options, Map<String, Samples> samples) {
        return new Report.Step(
                label,
                () -> iterations(options)
                        .flatMap(iteration -> Stream.<Result<?>>concat(
                                Stream.of((Result<?>) iteration.getPrimaryResult()),
                                iteration.getSecondaryResults().keySet().stream()
                                        .map(name -> (Result<?>)
                                                iteration.getSecondaryResults().get(name))))
                        .forEach(result -> samples.getOrDefault(result.getLabel(), new Samples())
                                .add(result.getScore())));
    }

    private static Stream<IterationResult> iterations(ChainedOptionsBuilder options) {
        // What a fork prints matters only if it fails, and would otherwise land in the middle of the table.
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        OutputFormat log = OutputFormatFactory.createFormatInstance(
                new PrintStream(printed, true, StandardCharsets.UTF_8), VerboseMode.SILENT);
        try {
            return new Runner(options.build(), log)
                    .runSingle().getBenchmarkResults().stream().flatMap(fork -> fork.getIterationResults().stream());
        } catch (RunnerException e) {
            throw CommandException.failed(rootCause(e)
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
