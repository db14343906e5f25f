package dev.himada.cli.tuning;

import dev.himada.AdaptiveEngine;
import dev.himada.BackendStatus;
import dev.himada.Explanation;
import dev.himada.cli.shell.EngineOptions;
import dev.himada.cli.shell.Names;
import dev.himada.cli.shell.Table;
import dev.himada.cli.shell.Text;
import dev.himada.engine.Internals;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Shows why one bucket runs what it does. */
@Command(
        name = "explain",
        description = "Shows the candidates for one size, their times, who is excluded, and why the winner was chosen.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ExplainCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Mixin
    private EngineOptions options;

    @Parameters(index = "0", paramLabel = "FAMILY", description = "Such as dot.f64. A bare dot means dot.f32.")
    private String name;

    @Parameters(index = "1", paramLabel = "SIZE", description = "Such as 768 or 597x64x50.")
    private String size;

    @Option(
            names = "--storage",
            paramLabel = "KIND",
            defaultValue = "heap",
            description = "heap (default), off-heap, mixed, shared or mapped.")
    private String storage;

    @Override
    public void run() {
        String family = Names.families(name).getFirst().name();
        long[] sides = Names.sides(size);
        PrintWriter out = spec.commandLine().getOut();
        try (AdaptiveEngine engine = options.builder().start()) {
            engine.tune(family, Names.storage(storage), sides);
            Explanation explanation = engine.explain(family, Names.storage(storage), sides);
            out.println(family + ", bucket " + explanation.bucket() + ", timed at " + explanation.shape()
                    + (explanation.extrapolated() ? " (extrapolated from a smaller size)" : ""));
            out.println("Runs " + explanation.selected() + ": " + Text.safe(explanation.reason()) + ".");
            out.println("Thermal " + Text.safe(Internals.of(engine).pressure().describe()) + ".");
            out.println();
            print(explanation, engine.backends(), out);
        }
    }

    private static void print(Explanation explanation, List<BackendStatus> backends, PrintWriter out) {
        Table table = new Table()
                .text("variant")
                .numbers("time", "spread", "heat rank")
                .text("");
        for (Explanation.Candidate candidate : explanation.candidates()) {
            table.row(List.of(
                    candidate.name(),
                    time(candidate),
                    candidate.nanos().isPresent() ? Text.figure(100 * candidate.spread()) + "%" : "-",
                    Integer.toString(candidate.heatRank()),
                    candidate.name().equals(explanation.selected())
                            ? "selected"
                            : candidate
                                    .exclusion()
                                    .map(why -> "excluded: " + why)
                                    .orElse("")));
        }
        for (BackendStatus backend : backends) {
            if (!backend.available()) {
                table.row(List.of(
                        backend.name() + "-*",
                        "-",
                        "-",
                        "-",
                        "excluded: " + backend.detail() + " (" + backend.remedy() + ")"));
            }
        }
        table.print(out);
    }

    /** Marks a time that was scaled up from a smaller size with a tilde. */
    static String time(Explanation.Candidate candidate) {
        return candidate.nanos().isEmpty()
                ? "-"
                : (candidate.estimated() ? "~" : "")
                        + Text.time(candidate.nanos().getAsDouble());
    }
}
