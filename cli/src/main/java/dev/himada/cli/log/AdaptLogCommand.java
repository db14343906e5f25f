package dev.himada.cli.log;

import dev.himada.cli.shell.EngineOptions;
import dev.himada.cli.shell.Subcommand;
import dev.himada.cli.shell.Version;
import dev.himada.store.LogEvent;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Shell;
import dev.himada.tools.terminal.Text;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Shows the adaptation log. It is also a command of its own. */
@Command(
        name = "adapt-log",
        mixinStandardHelpOptions = true,
        versionProvider = Version.class,
        description = "Shows when and why the engine changed variants.",
        footer = {
            "",
            "The shape is the one at which the bucket was timed. CSV leaves it out, and puts",
            "an apostrophe before a cell that a spreadsheet would take for a formula. The",
            "summary counts a variant as selected up to the last event of its process."
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class AdaptLogCommand extends Subcommand implements Runnable {
    private static final long POLL_NANOS = 250_000_000;

    static final class Form {
        @Option(names = "--summary", description = "The time spent and saved, switches by reason, and flapping.")
        boolean summary;

        @Option(names = "--json", description = "One JSON array of the events as they are stored.")
        boolean json;

        @Option(names = "--csv", description = "CSV with a header.")
        boolean csv;
    }

    @Mixin
    private EngineOptions engine;

    @Mixin
    private EventFilter filter;

    @ArgGroup
    private Form form = new Form();

    @Option(
            names = "--file",
            paramLabel = "FILE",
            description = "Reads this file alone, in place of the home's log and archives.")
    private @Nullable Path file;

    @Option(names = "--last", paramLabel = "N", description = "Only the last N matching events.")
    private int last = Integer.MAX_VALUE;

    @Option(
            names = {"-f", "--follow"},
            description = "Goes on printing events as they are logged.")
    private boolean follow;

    public static void main(String[] args) {
        System.exit(Shell.execute(new AdaptLogCommand(), args));
    }

    @Override
    public void run() {
        if (last < 0) {
            throw CommandException.badInput("--last is " + last + " but must be 0 or more");
        }
        if (follow && (form.json || form.summary)) {
            throw CommandException.badInput("--follow never ends, so it cannot give --json or --summary: use --csv");
        }
        PrintWriter out = out();
        Consumer<String> warn = text -> err().println("himada: " + Text.safe(text));
        LogTail log = file != null ? LogTail.ofFile(file) : LogTail.ofHome(engine.home(), warn);
        Predicate<LogEvent> wanted = filter.at(Instant.now());
        List<LogEvent> all = log.next();
        List<LogEvent> events = all.stream().filter(wanted).toList();
        events = events.subList(Math.max(0, events.size() - last), events.size());
        if (form.json) {
            EventPrinter.json(events, out);
        } else if (form.csv) {
            EventPrinter.csv(events, true, out);
        } else if (events.isEmpty()) {
            out.println(Text.safe(
                    all.isEmpty() ? "No events in " + log.file() + "." : "No events match, of " + all.size() + "."));
        } else if (form.summary) {
            EventPrinter.summary(LogSummary.of(events, all), out);
        } else {
            EventPrinter.table(events, out);
        }
        while (follow && !Thread.currentThread().isInterrupted()) {
            out.flush();
            LockSupport.parkNanos(POLL_NANOS);
            List<LogEvent> fresh = log.next().stream().filter(wanted).toList();
            if (form.csv) {
                EventPrinter.csv(fresh, false, out);
            } else {
                EventPrinter.lines(fresh, out);
            }
        }
    }
}
