package dev.himada.cli.shell;

import dev.himada.tools.terminal.Progress;
import dev.himada.tools.terminal.Text;
import java.io.PrintWriter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Gives a command the streams that it was started with. */
@SuppressWarnings("NullAway.Init") // picocli sets the field.
public abstract class Subcommand {
    @Spec
    private CommandSpec spec;

    protected final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    protected final PrintWriter err() {
        return spec.commandLine().getErr();
    }

    /** Prints one line, which may hold a user's text. */
    protected final void say(String line) {
        out().println(Text.safe(line));
    }

    protected final Progress progress(int steps) {
        return new Progress(spec.commandLine(), steps);
    }
}
