package dev.himada.cli;

import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.timing.ChildProcess;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** Starts the benchmarks in a JVM of their own, so that the libraries that they compare with stay out of the distribution. */
@Command(
        name = "bench",
        description = "Compares the engine with each variant alone and with a plain loop, under JMH.",
        preprocessor = BenchCommand.PassOn.class)
final class BenchCommand implements Callable<Integer> {
    private static final String JARS = "HIMADA_BENCH_LIB";

    private final List<String> arguments = new ArrayList<>();

    /** Takes every argument unparsed, {@code --help} too, because the benchmarks define their own options. */
    static final class PassOn implements IParameterPreprocessor {
        @Override
        public boolean preprocess(Stack<String> args, CommandSpec command, ArgSpec unused, Map<String, Object> info) {
            while (!args.isEmpty()) {
                ((BenchCommand) command.userObject()).arguments.add(args.pop());
            }
            return true;
        }
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        String jars = System.getenv(JARS);
        if (jars == null || !Files.isDirectory(Path.of(jars))) {
            throw CommandException.failed("the benchmarks are not built: run ./himada bench in a source checkout, or"
                    + " set " + JARS + " to the bench/target/lib folder of a built one");
        }

        List<String> command = ChildProcess.java(
                System.getProperty("java.home"),
                ManagementFactory.getRuntimeMXBean().getInputArguments(),
                jars + File.separator + "*",
                "dev.himada.bench.Bench",
                arguments.toArray(String[]::new));
        Process bench = new ProcessBuilder(command).inheritIO().start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            List<ProcessHandle> forks = bench.descendants().toList();
            bench.destroy();
            forks.forEach(ProcessHandle::destroy);
        }));
        return bench.waitFor();
    }
}
