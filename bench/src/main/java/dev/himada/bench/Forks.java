package dev.himada.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.workload.ElementType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
record Forks(boolean quick, boolean allocation, int threads) {
    /** Stands for the benchmark as a whole, where a group has a result for each of its methods too. */
    static final String WHOLE = "";

    /** A profile from one fork must not decide for the next, or for the user's own programs. */
    private static final String NO_PROFILE = "-Dhimada.persist=false";

    private static final int WARMUP_ITERATIONS = 5;
    private static final int ITERATIONS = 5;
    private static final int QUOTED_LINES = 4;

    void time(Entry entry, Samples samples) {
        run(
                options(CallBenchmark.class.getName())
                        .param("cell", entry.cell().encode())
                        .param("kind", entry.kind().name())
                        .param("name", entry.name())
                        .param("threads", Integer.toString(threads)),
                Map.of(WHOLE, samples));
    }

    /** Times a method or a group of {@link ContentionBenchmark} on several threads. */
    void timeCallers(String benchmark, int size, String storages, int callers, Map<String, Samples> samples) {
        run(
                options(ContentionBenchmark.class.getName() + "." + benchmark + "$")
                        .param("size", Integer.toString(size))
                        .param("storages", storages)
                        .threads(callers),
                samples);
    }

    void timePeak(ElementType type, Samples samples) {
        Class<?> benchmark = type == ElementType.F32 ? FmaPeakF32.class : FmaPeakF64.class;
        run(options(benchmark.getName()), Map.of(WHOLE, samples));
    }

    /** Runs a whole trial as one shot. Its fork times the turns itself, and leaves them in a file. */
    static Laps race(Trial trial) {
        try {
            Path file = Files.createTempFile("himada-bench", ".json");
            file.toFile().deleteOnExit();
            ObjectMapper json = new ObjectMapper();
            List<String> flags = new ArrayList<>(List.of(NO_PROFILE));
            if (!trial.collector().isEmpty()) {
                flags.add("-XX:+Use" + trial.collector() + "GC");
            }
            Samples shot = new Samples();
            run(
                    new OptionsBuilder()
                            .include(TrialBenchmark.class.getName())
                            .mode(Mode.SingleShotTime)
                            .forks(1)
                            .warmupIterations(0)
                            .measurementIterations(1)
                            .param("trial", json.writeValueAsString(trial))
                            .param("file", file.toString())
                            .jvmArgsAppend(flags.toArray(String[]::new))
                            .shouldFailOnError(true),
                    Map.of(WHOLE, shot));
            if (shot.failure().isPresent()) {
                throw CommandException.failed(shot.failure().get());
            }
            return json.readValue(file.toFile(), Laps.class);
        } catch (IOException e) {
            throw CommandException.failed("cannot get the fork's results: " + CommandException.reason(e));
        }
    }

    private ChainedOptionsBuilder options(String benchmark) {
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

    private static void run(ChainedOptionsBuilder options, Map<String, Samples> samples) {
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
