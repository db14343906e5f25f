package dev.himada.cli.report;

import dev.himada.analysis.trace.History;
import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.trace.TraceFile;
import dev.himada.cli.shell.Subcommand;
import dev.himada.cli.trace.RooflineOptions;
import dev.himada.tools.terminal.OutputFile;
import dev.himada.tools.terminal.UserFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Writes the HTML report. */
@Command(name = "report", description = "Writes one HTML page about a trace, or else about the profile and the log.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ReportCommand extends Subcommand implements Runnable {

    @Parameters(arity = "0..1", paramLabel = "TRACE", description = "A Flight Recorder file.")
    private @Nullable Path file;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            required = true,
            description = "The page to write.")
    private Path output;

    @Mixin
    private RooflineOptions options;

    @Override
    public void run() {
        OutputFile target =
                file == null ? options.output(output) : options.output(output).apartFrom(file);
        Trace recorded = file == null ? null : UserFiles.read(file, TraceFile::read);
        boolean local = recorded == null || RooflineOptions.local(recorded);
        History saved = SavedHistory.read(options.engine, recorded == null);
        Trace trace = recorded != null ? recorded : SavedHistory.asTrace(saved);
        // A program that starts from a profile times few variants, so the saved races are added to give the charts more
        // sizes.
        List<History.Race> races = Stream.concat(
                        recorded != null && local ? saved.races().stream() : Stream.of(),
                        trace.history().races().stream())
                .toList();
        String source = file == null ? "the profile and the log" : String.valueOf(file.getFileName());
        String page = ReportPage.of(source, trace, races, options.of(trace));
        target.writeText(out -> out.print(page));
        say("Wrote " + output);
    }
}
