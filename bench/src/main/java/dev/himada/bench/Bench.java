package dev.himada.bench;

import dev.himada.AdaptiveEngine;
import dev.himada.bench.cold.ColdStudy;
import dev.himada.bench.grid.Cell;
import dev.himada.bench.grid.CellSelection;
import dev.himada.bench.grid.ContenderKind;
import dev.himada.bench.grid.ContenderSelection;
import dev.himada.bench.grid.GridResults;
import dev.himada.bench.grid.GridRunner;
import dev.himada.bench.harness.JmhForks;
import dev.himada.bench.peers.PeerLibraries;
import dev.himada.bench.report.GridJson;
import dev.himada.bench.report.GridTable;
import dev.himada.bench.study.ContentionStudy;
import dev.himada.bench.study.GpuStudy;
import dev.himada.bench.study.Study;
import dev.himada.bench.study.StudyTrial;
import dev.himada.bench.study.TrialSelection;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.OutputFile;
import dev.himada.tools.terminal.Progress;
import dev.himada.tools.terminal.Shell;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The main class of {@code himada bench}. It checks the options, and runs the grid or the study that they name. */
@Command(
        name = "himada bench",
        description = "Compares the engine with its variants, a plain loop and other libraries, under JMH.",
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
            description = "Such as dot (f32) or dot.f64. Default: the core families, f32.")
    private List<String> families = new ArrayList<>();

    @Option(
            names = "--size",
            paramLabel = "N",
            split = ",",
            description = "A length, ROWSxCOLS, MxKxN, or for scoring QUERIESxCOLSxROWS.")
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
            split = ",",
            description = "The engine's threads, or all. Default: 1, and for --peers 1,all.")
    private List<String> threadCounts = new ArrayList<>();

    @Option(
            names = "--only",
            paramLabel = "C",
            split = ",",
            description = "Time only these: engine, variants, deterministic, lucene, plain, a back end or a variant.")
    private List<String> only = new ArrayList<>();

    @Option(names = "--deterministic", description = "Also time the engine in deterministic mode.")
    private boolean deterministic;

    @Option(names = "--contention", description = "Measure how much callers of dot slow each other down.")
    private boolean contention;

    @Option(names = "--gpu", description = "Measure resident buffers, and the choice between the CPU and the GPU.")
    private boolean gpu;

    @Option(names = "--cold", description = "Measure programs in new JVMs, with default settings and no tune().")
    private boolean cold;

    @Option(
            names = "--case",
            paramLabel = "NAME",
            split = ",",
            description =
                    "For --cold: transformer, top-k, dot, mixed, threads, light, pairs, load or exit. Default: all.")
    private List<String> cases = new ArrayList<>();

    @Option(
            names = "--workloads",
            description = "Time real jobs beside ONNX Runtime, Faiss and NumPy. It needs a checkout.")
    private boolean workloads;

    @Option(names = "--alloc", description = "Also measure the bytes that a call allocates.")
    private boolean allocation;

    @Option(names = "--quick", description = "One short fork each instead of three, and one default size.")
    private boolean quick;

    @Option(names = "--json", paramLabel = "FILE", description = "Also write the results, with every sample, as JSON.")
    private @Nullable Path json;

    @Mixin
    private StudyOptions studies = new StudyOptions();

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
        if (workloads) {
            throw CommandException.badInput(
                    "--workloads builds its programs from source: run ./himada bench --workloads in a checkout, with no option before it");
        }
        if (cold) {
            refuseAllBut("--cold", List.of("--case", "--quick", "--json"));
            new ColdStudy(cases, rounds(), json).run(spec.commandLine());
            return;
        }
        if (!cases.isEmpty()) {
            throw CommandException.badInput("--case needs --cold");
        }
        if (gpu) {
            refuseAllBut("--gpu", List.of("--quick"));
            new GpuStudy(quick, spec.commandLine().getOut()).run();
            return;
        }
        Optional<Study> study = studies.chosen();
        if (study.isPresent()) {
            runStudy(study.get());
            return;
        }
        refuse(
                contention ? "--contention" : "the plain grid",
                "--openblas",
                "--mkl",
                "--libxsmm",
                "--faiss",
                "--chart",
                "--markdown");
        OutputFile output = json == null ? null : new OutputFile(json);
        PrintWriter out = spec.commandLine().getOut();
        Outcome outcome = contention ? runContention(out) : runGrid(out);
        if (output != null) {
            output.write(stream -> stream.write(outcome.json().getBytes(StandardCharsets.UTF_8)));
        }
        if (!outcome.failures().isEmpty()) {
            out.flush();
            throw CommandException.failed(outcome.failures().size() + " of the benchmarks did not run");
        }
    }

    private record Outcome(String json, List<String> failures) {}

    private void runStudy(Study study) {
        String name = "--" + study.label();
        refuse(name, "--storage", "--only", "--deterministic", "--contention", "--alloc");
        if (study != Study.PEERS) {
            refuse(name, "--openblas", "--mkl", "--libxsmm", "--faiss", "--chart");
        }
        List<Integer> threads = threads(study == Study.PEERS ? List.of("1", "all") : List.of("1"));
        PeerLibraries peers = studies.peers(study);
        List<StudyTrial> trials = new TrialSelection(study, quick, peers.libraries()).select(families, sizes, threads);
        new StudyRun(study, peers.notes(), json, studies.chart, studies.markdown).run(trials, spec.commandLine());
    }

    private void refuseAllBut(String mode, List<String> allowed) {
        refuse(
                mode,
                spec.options().stream()
                        .map(OptionSpec::longestName)
                        .filter(name -> !name.equals(mode) && !allowed.contains(name))
                        .toArray(String[]::new));
    }

    private void refuse(String mode, String... options) {
        for (String option : options) {
            if (spec.commandLine().getParseResult().hasMatchedOption(option)) {
                throw CommandException.badInput(mode + " does not take " + option);
            }
        }
    }

    private List<Integer> threads(List<String> defaults) {
        return (threadCounts.isEmpty() ? defaults : threadCounts)
                .stream()
                        .map(count -> {
                            if (!count.matches("all|[1-9]\\d{0,3}")) {
                                throw CommandException.badInput(
                                        "--threads is '" + count + "', but must be all or a number from 1 to 9999");
                            }
                            return count.equals("all")
                                    ? Runtime.getRuntime().availableProcessors()
                                    : Integer.parseInt(count);
                        })
                        .distinct()
                        .toList();
    }

    private Outcome runGrid(PrintWriter out) {
        if (threadCounts.size() > 1) {
            throw CommandException.badInput("the plain grid takes one value of --threads");
        }
        int threads = threads(List.of("1")).getFirst();
        List<Cell> cells = CellSelection.cells(families, sizes, storages, quick);
        GridResults results;
        try (AdaptiveEngine engine = ContenderKind.builder(threads).start()) {
            results = new GridResults(ContenderSelection.entries(cells, only, deterministic, engine));
        }
        new GridRunner(new JmhForks(quick, allocation), threads).measure(results, rounds(), spec.commandLine());
        GridTable.print(results, allocation, out);
        return new Outcome(GridJson.of(results, threads), results.failures());
    }

    private Outcome runContention(PrintWriter out) {
        refuse("--contention", "--family", "--storage", "--threads", "--only", "--deterministic", "--alloc");
        List<ContentionStudy> all = CellSelection.cells(List.of("dot"), sizes, storages, quick).stream()
                .map(cell -> new ContentionStudy(cell.work().n()))
                .toList();
        JmhForks forks = new JmhForks(quick, false);
        try (Progress progress = new Progress(spec.commandLine(), rounds() * all.size() * ContentionStudy.FORKS)) {
            for (int round = 0; round < rounds(); round++) {
                all.forEach(one -> one.measureOnce(forks, progress));
            }
        }
        ContentionStudy.print(all, out);
        return new Outcome(ContentionStudy.json(all), ContentionStudy.failures(all));
    }

    private int rounds() {
        return quick ? 1 : ROUNDS;
    }
}
