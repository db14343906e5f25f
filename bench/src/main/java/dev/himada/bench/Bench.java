package dev.himada.bench;

import dev.himada.bench.cold.ColdStudy;
import dev.himada.bench.peers.NativePeer;
import dev.himada.bench.peers.PeerLibraries;
import dev.himada.bench.study.CellSelection;
import dev.himada.bench.study.CompanyStudies;
import dev.himada.bench.study.GpuStudy;
import dev.himada.bench.study.Grid;
import dev.himada.bench.study.PeerStudy;
import dev.himada.bench.study.Study;
import dev.himada.bench.study.SweepStudy;
import dev.himada.bench.study.TrialFork;
import dev.himada.bench.study.TrialSelection;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Shell;
import dev.himada.tools.timing.Report;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/** The main class of {@code himada bench}. It checks the options, and runs the mode that they name. */
@Command(
        name = "himada bench",
        description = "Compares the engine with its variants, a plain loop and other libraries.",
        sortOptions = false,
        modelTransformer = Bench.ModeFlags.class)
@SuppressWarnings({"NullAway.Init", "FieldCanBeFinal"}) // picocli sets the fields.
public final class Bench implements Runnable {
    /**
     * A benchmark, which fills a report. To add one, add a row to {@link #MODES}.
     *
     * @param options what it takes besides {@link #COMMON}
     */
    private record BenchMode(String flag, String description, String options, BiConsumer<Bench, Report> measure) {}

    private static final String COMMON = "--quick --json --markdown";
    private static final String CELLS = "--family --size --threads";

    private static final BenchMode GRID =
            new BenchMode("the plain grid", "", CELLS + " --storage --only --deterministic --alloc", Bench::grid);

    private static final List<BenchMode> MODES = List.of(
            new BenchMode(
                    "--peers",
                    "Compare the engine with Lucene, netlib, EJML, OpenBLAS and others.",
                    CELLS + " --openblas --mkl --libxsmm --faiss --chart",
                    Bench::peers),
            study("--regret", "Compare the engine's choices with the best of all configurations.", Study.REGRET),
            study("--safepoints", "Time System.gc() during long calls and when idle.", Study.SAFEPOINTS),
            study("--dispatch", "Time a call through the engine and one straight to its kernel.", Study.DISPATCH),
            study("--data", "Time each family on wide, masked, sorted, constant and sparse values.", Study.DATA),
            new BenchMode(
                    "--sweep",
                    "Compare every family with a plain loop, at shapes that a seed draws.",
                    "--family --size --storage --seed --numpy",
                    (bench, report) -> {
                        report.note("The seed is " + bench.seed + ".");
                        new SweepStudy(bench.seed, bench.python)
                                .measure(bench.families, bench.sizes, bench.storages, bench.quick, report);
                    }),
            new BenchMode(
                    "--contention",
                    "Measure how much callers of dot slow each other down.",
                    "--size",
                    (bench, report) ->
                            TrialFork.measure(CompanyStudies.contentionTrials(bench.sizes, bench.quick), report)),
            new BenchMode(
                    "--gpu",
                    "Measure resident buffers, and the choice between the CPU and the GPU.",
                    "",
                    (bench, report) -> new GpuStudy(bench.quick, report).measure()),
            new BenchMode(
                    "--cold",
                    "Measure programs in new JVMs, with default settings and no tune().",
                    "--case",
                    (bench, report) -> ColdStudy.measure(bench.cases, bench.quick, report)),
            new BenchMode(
                    "--workloads",
                    "Time real jobs beside ONNX Runtime, Faiss and NumPy. It needs a checkout.",
                    "",
                    (bench, report) -> {
                        throw CommandException.badInput(
                                "--workloads builds its programs from source: run ./himada bench --workloads in a checkout, with no option before it");
                    }));

    /** Adds the flag of each mode, and the option that names each native peer's file. */
    static final class ModeFlags implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec spec) {
            for (BenchMode mode : MODES) {
                spec.addOption(OptionSpec.builder(mode.flag())
                        .description(mode.description())
                        .build());
            }
            for (NativePeer peer : NativePeer.values()) {
                spec.addOption(OptionSpec.builder("--" + peer.label())
                        .type(Path.class)
                        .paramLabel("FILE")
                        .description("The " + peer.title() + " library for --peers.")
                        .build());
            }
            return spec;
        }
    }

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

    @Option(
            names = "--case",
            paramLabel = "NAME",
            split = ",",
            description =
                    "For --cold: transformer, top-k, dot, mixed, threads, light, pairs, load or exit. Default: all.")
    private List<String> cases = new ArrayList<>();

    @Option(names = "--seed", paramLabel = "N", description = "For --sweep: draws the shapes. Default: a new one.")
    private long seed = ThreadLocalRandom.current().nextInt(1_000_000);

    @Option(
            names = "--numpy",
            paramLabel = "PYTHON",
            description = "For --sweep: also times NumPy in this Python, from 65,536 elements.")
    private @Nullable String python;

    @Option(names = "--alloc", description = "Also measure the bytes that a call allocates.")
    private boolean allocation;

    @Option(names = "--quick", description = "One short fork each instead of three, and one default size.")
    private boolean quick;

    @Option(names = "--json", paramLabel = "FILE", description = "Also write the results, with every sample, as JSON.")
    private @Nullable Path json;

    @Option(names = "--markdown", paramLabel = "FILE", description = "Also write the tables as Markdown.")
    private @Nullable Path markdown;

    @Option(names = "--chart", paramLabel = "FILE", description = "Also draw the ratios of --peers as SVG.")
    private @Nullable Path chart;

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
        ParseResult parsed = spec.commandLine().getParseResult();
        BenchMode mode = MODES.stream()
                .filter(one -> parsed.hasMatchedOption(one.flag()))
                .findFirst()
                .orElse(GRID);
        if (!cases.isEmpty() && !parsed.hasMatchedOption("--cold")) {
            throw CommandException.badInput("--case needs --cold");
        }
        List<String> allowed =
                List.of(String.join(" ", mode.flag(), mode.options(), COMMON).split(" "));
        for (OptionSpec option : parsed.matchedOptions()) {
            if (!allowed.contains(option.longestName())) {
                throw CommandException.badInput(mode.flag() + " does not take " + option.longestName());
            }
        }
        Report report = new Report(spec.commandLine());
        report.saveTo(json, Report::json);
        report.saveTo(markdown, Report::markdown);
        report.saveTo(chart, PeerStudy::chart);
        mode.measure().accept(this, report);
        report.finish();
    }

    private void grid(Report report) {
        if (threadCounts.size() > 1) {
            throw CommandException.badInput("the plain grid takes one value of --threads");
        }
        int threads = threads("1").getFirst();
        new Grid(CellSelection.cells(families, sizes, storages, quick), only, deterministic, threads)
                .measure(quick, allocation, report);
    }

    private void peers(Report report) {
        ParseResult parsed = spec.commandLine().getParseResult();
        Map<NativePeer, String> libraries = PeerLibraries.find(
                peer -> parsed.<@Nullable Path>matchedOptionValue("--" + peer.label(), null), report::note);
        TrialFork.measure(
                new TrialSelection(Study.PEERS, quick, libraries).select(families, sizes, threads("1", "all")), report);
    }

    private static BenchMode study(String flag, String description, Study study) {
        return new BenchMode(
                flag,
                description,
                CELLS,
                (bench, report) -> TrialFork.measure(
                        new TrialSelection(study, bench.quick, Map.of())
                                .select(bench.families, bench.sizes, bench.threads("1")),
                        report));
    }

    private List<Integer> threads(String... defaults) {
        List<String> counts = threadCounts.isEmpty() ? List.of(defaults) : threadCounts;
        return counts.stream().map(Bench::threadCount).distinct().toList();
    }

    private static int threadCount(String count) {
        if (!count.matches("all|[1-9]\\d{0,3}")) {
            throw CommandException.badInput("--threads is '" + count + "', but must be all or a number from 1 to 9999");
        }
        return count.equals("all") ? Runtime.getRuntime().availableProcessors() : Integer.parseInt(count);
    }
}
