package dev.himada.workloads.timing;

import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Shell;
import dev.himada.tools.timing.Report;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The main class of {@code himada bench --workloads}. It runs each case that is named, on each of its numbers of threads. */
@Command(name = "himada bench --workloads", description = "Times real jobs beside other libraries.")
@SuppressWarnings({"NullAway.Init", "FieldCanBeFinal"}) // picocli sets the fields.
public final class Comparison implements Runnable {
    private interface Body {
        void run(WorkloadCases cases) throws IOException;
    }

    private record Case(String name, Body body, List<Integer> threads) {}

    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private static final List<Case> CASES = List.of(
            new Case("search", WorkloadCases::search, List.of(1, 2)),
            new Case("k-means", WorkloadCases::kMeans, List.of(1, 2)),
            new Case("batches", WorkloadCases::batches, List.of(1, 2)),
            new Case("batch-sizes", WorkloadCases::batchSizes, List.of(1, 2)),
            new Case("covariance", cases -> cases.job("covariance", "NumPy"), List.of(1, 2)),
            new Case("ridge", WorkloadCases::ridge, List.of(1, 2)),
            new Case("solve", WorkloadCases::solve, List.of(1, 2)),
            new Case("solve-java", WorkloadCases::solveInJava, List.of(1, 2)),
            new Case("formulas", WorkloadCases::formulas, List.of(1, 2)),
            new Case("formula-loops", WorkloadCases::formulaLoops, List.of(1, 2)),
            new Case("attention", WorkloadCases::attention, List.of(1)),
            new Case("decoding", WorkloadCases::decoding, List.of(1, 2)),
            new Case("prefilter", WorkloadCases::prefilter, List.of(1, 2)),
            new Case("recall", cases -> Recall.measure(cases.report()), List.of(1)),
            new Case("narrow-scores", WorkloadCases::narrowScores, List.of(1)),
            new Case("narrow-weights", WorkloadCases::narrowWeights, List.of(1, 2)),
            new Case("int8-search", WorkloadCases::int8Search, List.of(1, 2)),
            new Case("bf16-matmul", WorkloadCases::bf16Matmul, List.of(1, CORES)),
            // The stores run on the shared engine, which may use every core.
            new Case("stores", WorkloadCases::stores, List.of(CORES)),
            new Case("lucene", WorkloadCases::lucene, List.of(1)),
            new Case("gpu", WorkloadCases::gpu, List.of(CORES)),
            new Case("jdk21", WorkloadCases::jdk21, List.of(1)));

    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "CASE", description = "The cases to run. Default: all.")
    private List<String> names = new ArrayList<>();

    private Comparison() {}

    public static void main(String[] args) {
        System.exit(Shell.execute(new Comparison(), args));
    }

    @Override
    public void run() {
        Report report = new Report(spec.commandLine());
        report.run((names.isEmpty() ? CASES.stream() : names.stream().map(Comparison::named))
                .flatMap(one -> one.threads().stream().map(threads -> step(one, threads, report)))
                .toList());
        report.finish();
    }

    private static Case named(String name) {
        return CASES.stream()
                .filter(one -> one.name().equals(name))
                .findFirst()
                .orElseThrow(() -> CommandException.badInput("--workloads has no case '" + name + "': choose from "
                        + CASES.stream().map(Case::name).collect(Collectors.joining(", "))));
    }

    private static Report.Step step(Case one, int threads, Report report) {
        return new Report.Step(one.name() + (threads > 1 ? " on " + threads + " threads" : ""), () -> {
            try {
                one.body().run(new WorkloadCases(new Sides(threads), report));
            } catch (IOException e) {
                throw CommandException.failed(e.toString());
            }
        });
    }
}
