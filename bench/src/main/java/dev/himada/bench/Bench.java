package dev.himada.bench;

import dev.himada.AdaptiveEngine;
import dev.himada.cli.shell.CommandException;
import dev.himada.cli.shell.OutputFile;
import dev.himada.cli.shell.Progress;
import dev.himada.cli.shell.Shell;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What {@code himada bench} starts: it times a grid of cells and contenders. */
@Command(
        name = "himada bench",
        description = "Compares the engine with each variant alone and with a plain loop, under JMH.",
        sortOptions = false)
@SuppressWarnings({"NullAway.Init", "FieldCanBeFinal"}) // picocli sets the fields.
public final class Bench implements Runnable {
    private static final int ROUNDS = 3;

    @Spec
    private CommandSpec spec;

    @Option(
            names = "--family",
            paramLabel = "F",
            split = ",",
            description = "Such as dot (f32) or dot.f64. Default: all, f32.")
    private List<String> families = new ArrayList<>();

    @Option(names = "--size", paramLabel = "N", split = ",", description = "A length; for matmul, a side or MxKxN.")
    private List<String> sizes = new ArrayList<>();

    @Option(
            names = "--storage",
            paramLabel = "S",
            split = ",",
            defaultValue = "heap",
            description = "heap (default), off-heap or mixed.")
    private List<String> storages;

    @Option(
            names = "--threads",
            paramLabel = "N",
            defaultValue = "1",
            description = "The engine's threads. Default: 1.")
    private int threads;

    @Option(names = "--alloc", description = "Also measure the bytes that a call allocates.")
    private boolean allocation;

    @Option(names = "--quick", description = "One short fork each instead of three, and one default size.")
    private boolean quick;

    @Option(names = "--json", paramLabel = "FILE", description = "Also write the results, with every sample, as JSON.")
    private @Nullable Path json;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help message and exit.")
    boolean help;

    Bench() {}

    public static void main(String[] args) {
        System.exit(Shell.execute(new Bench(), args));
    }

    @Override
    public void run() {
        List<Cell> cells = Grid.cells(families, sizes, storages, quick);
        OutputFile output = json == null ? null : new OutputFile(json);
        Results results = new Results(entries(cells));
        measure(results);
        PrintWriter out = spec.commandLine().getOut();
        TableReport.print(results, allocation, out);
        if (output != null) {
            output.write(stream -> stream.write(JsonReport.of(results, threads).getBytes(StandardCharsets.UTF_8)));
        }
        if (!results.failures().isEmpty()) {
            out.flush();
            throw CommandException.failed(results.failures().size() + " of the benchmarks did not run");
        }
    }

    private List<Entry> entries(List<Cell> cells) {
        List<Entry> entries = new ArrayList<>();
        try (AdaptiveEngine engine = Contender.builder(threads).start()) {
            for (Cell cell : cells) {
                for (Contender kind : Contender.values()) {
                    kind.names(cell, engine).forEach(name -> entries.add(new Entry(cell, kind, name)));
                }
            }
        }
        return entries;
    }

    /** Every entry gets one fork in each round, so that a change in the machine's state falls on all alike. */
    private void measure(Results results) {
        Forks forks = new Forks(quick, allocation, threads);
        int rounds = quick ? 1 : ROUNDS;
        int steps = rounds * (results.entries().size() + results.peaks().size());
        try (Progress progress = new Progress(spec.commandLine(), steps)) {
            for (int round = 0; round < rounds; round++) {
                results.entries().forEach((entry, samples) -> {
                    progress.step(entry.toString());
                    forks.time(entry, samples);
                });
                results.peaks().forEach((type, samples) -> {
                    progress.step(type.label() + " FMA peak");
                    forks.timePeak(type, samples);
                });
            }
        }
    }
}
