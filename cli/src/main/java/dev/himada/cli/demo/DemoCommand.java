package dev.himada.cli.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.himada.EngineBuilder;
import dev.himada.cli.shell.EngineOptions;
import dev.himada.cli.shell.Subcommand;
import dev.himada.engine.EngineRuntime;
import dev.himada.engine.Internals;
import dev.himada.settings.Settings;
import dev.himada.store.AdaptLog;
import dev.himada.store.HomeWriter;
import dev.himada.store.LogEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Plays the {@link Story} in a temporary home, so that nothing simulated reaches a profile, and adds its events to the real log. */
@Command(
        name = "demo",
        description = "Shows the engine tune itself, switch to a faster variant and meet a simulated heat wave.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class DemoCommand extends Subcommand implements Callable<Integer> {
    @Mixin
    private EngineOptions options;

    @Option(names = "--adapt", description = "Also shows the engine leave a variant that is slowed on purpose.")
    private boolean adapt;

    @Override
    public Integer call() throws IOException {
        Path home = Files.createTempDirectory("himada-demo");
        try {
            new Story(out()).play(home, adapt);
            // The summary would add the totals of the simulated acts to those of the user's own dot products.
            keep(AdaptLog.read(new AdaptLog(home).file()).stream()
                    .filter(event ->
                            event.account().isEmpty() || !event.text("family").equals(Story.DOT))
                    .toList());
        } finally {
            try (Stream<Path> files = Files.walk(home)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
        return 0;
    }

    private void keep(List<LogEvent> events) {
        EngineBuilder builder = options.builder().frozen(true);
        Internals.of(builder).reporting = false;
        Settings settings;
        try (EngineRuntime core = Internals.of(builder.start())) {
            settings = core.settings();
        }
        Deque<LogEvent> marked = new ArrayDeque<>();
        for (LogEvent event : events) {
            boolean simulated = event.kind().matches("thermal|cooled")
                    || (event.kind().equals("online") && event.text("family").equals(Story.DOT));
            String reason = event.text("reason").replaceFirst("\\(", simulated ? "(demo, simulated, " : "(demo, ");
            marked.add(new LogEvent(event.json().<ObjectNode>deepCopy().put("reason", reason)));
        }
        boolean kept = settings.persist
                && new HomeWriter(settings)
                        .write(home -> new AdaptLog(home).append(marked, settings.logArchives, this::say));
        say("");
        say(
                kept
                        ? "The log now has these " + events.size() + " events. To see them, run: adapt-log --last "
                                + events.size()
                        : "The events were not logged, so adapt-log does not have them.");
    }
}
