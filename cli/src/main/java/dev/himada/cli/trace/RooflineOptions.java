package dev.himada.cli.trace;

import dev.himada.analysis.query.Roofline;
import dev.himada.analysis.trace.Trace;
import dev.himada.cli.shell.EngineOptions;
import dev.himada.cli.status.Rooflines;
import dev.himada.store.Machine;
import dev.himada.tools.terminal.OutputFile;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Finds the roofline of the machine that made a trace. */
@SuppressWarnings("NullAway.Init") // picocli sets the field.
public final class RooflineOptions {
    @Mixin
    public EngineOptions engine;

    @Option(
            names = "--roofline",
            paramLabel = "FILE",
            description = "The output of 'himada info --json' on the machine that made the trace. Default: measure this"
                    + " one, if its processor is the same.")
    private @Nullable Path file;

    /** Returns whether a trace is from a processor like this one. */
    public static boolean local(Trace trace) {
        return trace.cpu().equals(Machine.cpu());
    }

    /** Returns a file to write, unless it is the one that holds the roofline. */
    public OutputFile output(Path name) {
        return file == null ? new OutputFile(name) : new OutputFile(name).apartFrom(file);
    }

    public Optional<Roofline> of(Trace trace) {
        if (file != null) {
            return Optional.of(Rooflines.read(file));
        }
        return local(trace) ? Optional.of(Rooflines.measure(engine)) : Optional.empty();
    }
}
