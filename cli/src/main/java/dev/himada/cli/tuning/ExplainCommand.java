package dev.himada.cli.tuning;

import dev.himada.AdaptiveEngine;
import dev.himada.BackendStatus;
import dev.himada.Explanation;
import dev.himada.cli.shell.EngineOptions;
import dev.himada.cli.shell.Subcommand;
import dev.himada.cli.status.SavedProfile;
import dev.himada.engine.EngineRuntime;
import dev.himada.engine.Internals;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.ops.Families;
import dev.himada.store.Profile;
import dev.himada.tools.terminal.Names;
import dev.himada.tools.terminal.Table;
import dev.himada.tools.terminal.Text;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows why one bucket runs what it does. */
@Command(
        name = "explain",
        description = "Shows the candidates for one size, their times, who is excluded, and why the winner was chosen.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ExplainCommand extends Subcommand implements Runnable {
    /** A bucket's label is its storage, its class of shapes if it has one, and the most work in it. */
    private static final Pattern BUCKET = Pattern.compile("([^:]+):(?:(.+):)?2\\^(\\d{1,2})");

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

    @Option(
            names = "--resident",
            description = "Races the kernels of a product or a search on resident buffers instead.")
    private boolean resident;

    @Override
    public void run() {
        long[] sides = Names.sides(size);
        if (resident) {
            explainResident(Names.families(name).getFirst(), sides);
            return;
        }
        try (EngineRuntime core = options.observe()) {
            List<Profile.Entry> saved = SavedProfile.of(core).entries();
            boolean own = saved.stream()
                    .anyMatch(entry -> Names.matches(entry.family(), name) && Families.find(entry.family()) == null);
            if (name.startsWith("formula-")
                    || (own && Families.all().stream().noneMatch(one -> Names.matches(one.name(), name)))) {
                SavedRace.print(saved, name, Names.storage(storage), sides, out());
                return;
            }
        }
        Family<?> found = Names.families(name).getFirst();
        String family = found.name();
        try (AdaptiveEngine engine = options.builder().start()) {
            // This reads the profile. What a program measured on its own data is not replaced by a race on scratch
            // data.
            engine.backends();
            engine.tune();
            Explanation explanation = engine.explain(family, Names.storage(storage), sides);
            if (!wasRaced(explanation)) {
                engine.tune(family, Names.storage(storage), sides);
                explanation = engine.explain(family, Names.storage(storage), sides);
            } else {
                say("The times are from the profile. 'himada tune' takes them again.");
            }
            Shape shape = found.sizing().shape(sides);
            String asked = found.sizing().describe(shape);
            say(family + " at " + asked + ", bucket " + explanation.bucket());
            coverage(explanation.bucket(), shape).ifPresent(this::say);
            if (!explanation.shape().equals(asked)) {
                say("The times are for " + explanation.shape() + ", another shape of the same bucket.");
            }
            if (explanation.extrapolated()) {
                say("The times are extrapolated from a smaller size.");
            }
            say("Runs " + explanation.selected() + ": " + explanation.reason() + ".");
            say("Thermal " + Internals.of(engine).pressure().describe() + ".");
            out().println();
            print(explanation, engine.backends(), out());
        }
    }

    private void explainResident(Family<?> family, long[] sides) {
        try (AdaptiveEngine engine = options.builder().start()) {
            Explanation explanation = ResidentRace.run(engine, family, sides);
            say(family.name() + " at " + explanation.shape() + ", on resident buffers of "
                    + engine.device().name());
            if (explanation.candidates().size() < 2) {
                say("Runs " + explanation.selected() + ", the only kernel for this size.");
                return;
            }
            say("Runs " + explanation.selected() + ": " + explanation.reason() + ".");
            out().println();
            print(explanation, List.of(), out());
        }
    }

    /** A lone estimate is what is left of another machine's profile, or of an earlier release's. */
    private static boolean wasRaced(Explanation explanation) {
        List<Explanation.Candidate> timed = explanation.candidates().stream()
                .filter(one -> one.nanos().isPresent())
                .toList();
        return timed.size() > 1 || timed.stream().anyMatch(one -> !one.estimated());
    }

    /** Puts a bucket's label into words. The last bucket is open-ended, so its label may be below the shape's work. */
    private static Optional<String> coverage(String bucket, Shape shape) {
        Matcher label = BUCKET.matcher(bucket);
        if (!label.matches()) {
            return Optional.empty();
        }
        double most = Math.scalb(1.0, Integer.parseInt(label.group(3)));
        String calls = label.group(2) == null ? "calls of" : "'" + label.group(2) + "' shapes whose sides multiply to";
        return shape.work() > most
                ? Optional.empty()
                : Optional.of(String.format(
                        Locale.ROOT,
                        "The bucket holds %s at most %,.0f%s, in %s storage, down to the next smaller bucket.",
                        calls,
                        most,
                        label.group(2) == null ? " elements" : "",
                        label.group(1)));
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

    /** Marks a time that was scaled up from a smaller size, or taken on another machine, with a tilde. */
    static String time(Explanation.Candidate candidate) {
        return candidate.nanos().isEmpty()
                ? "-"
                : (candidate.estimated() ? "~" : "")
                        + Text.time(candidate.nanos().getAsDouble());
    }
}
