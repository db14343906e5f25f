package dev.himada.cli;

import dev.himada.BackendStatus;
import dev.himada.cli.shell.EngineOptions;
import dev.himada.cli.shell.Subcommand;
import dev.himada.engine.EngineRuntime;
import dev.himada.engine.Internals;
import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.conformance.SelfTest;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.Families;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Names;
import dev.himada.tools.terminal.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the conformance checks on an installation. */
@Command(
        name = "selftest",
        description = "Checks every variant that can run here against its reference.",
        footer = {
            "",
            "It tries heap, off-heap and mixed operands, at every length up to 130 and every",
            "edge of a block. The exact variants must also agree bit for bit. A failure",
            "gives the exit status 1, but a missing back end does not."
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
class SelfTestCommand extends Subcommand implements Runnable {

    @Mixin
    private EngineOptions options;

    @Option(names = "--quick", description = "Only the checks that an engine makes before it first uses a variant.")
    private boolean quick;

    @Option(
            names = "--family",
            paramLabel = "FAMILY",
            split = ",",
            description = "Such as dot or dot.f32. Default: every family.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--variant", paramLabel = "REGEX", description = "Only variants whose names contain a match.")
    private String variant = "";

    @Override
    public void run() {
        List<Family<?>> families = Names.families(names, Families.all());
        Pattern wanted = wanted();
        List<SelfTest.Result> results = new ArrayList<>();
        List<BackendStatus> backends;
        try (EngineRuntime core = Internals.of(options.builder().persist(false).start());
                // Two threads bring in the multi-threaded variants on any machine.
                Workers workers = new Workers(Math.max(2, core.settings().threads), null)) {
            backends = core.backends();
            SelfTest test = new SelfTest(
                    libraries(core),
                    workers,
                    subject -> wanted.matcher(subject.split(" ", 3)[1]).find());
            try (Progress progress = progress(families.size())) {
                for (Family<?> family : families) {
                    progress.step(family.name());
                    test.run(List.of(family), quick ? Depth.QUICK : Depth.FULL, results::add);
                }
            }
        }
        report(results, backends);
    }

    /** Returns the back ends to check. Only through this can a test supply a faulty one. */
    List<Backend.Library> libraries(EngineRuntime core) {
        return core.libraries();
    }

    private Pattern wanted() {
        try {
            return Pattern.compile(variant);
        } catch (PatternSyntaxException e) {
            throw CommandException.badInput("'" + variant + "' is not a regular expression: " + e.getDescription());
        }
    }

    private void report(List<SelfTest.Result> results, List<BackendStatus> backends) {

        int failures = 0;
        for (SelfTest.Result result : results) {
            MismatchException failure = result.verdict().failure();
            if (failure != null) {
                failures++;
                say("FAILED " + result.variant().name() + ": " + failure.getMessage());
            }
        }
        for (BackendStatus backend : backends) {
            String line = backend.name() + ": " + backend.detail();
            say(backend.available() ? "Tried " + line : "Missing " + line + "; remedy: " + backend.remedy());
        }
        out().flush();
        if (results.isEmpty()) {
            throw CommandException.badInput("nothing was checked: no variant here matches '" + variant + "'");
        }
        if (failures > 0) {
            throw CommandException.failed(failures + " of " + results.size() + " checks failed");
        }
        List<String> checked = results.stream()
                .map(result -> result.variant().name())
                .distinct()
                .sorted()
                .toList();
        say("All " + results.size() + " checks passed, on " + String.join(", ", checked));
    }
}
