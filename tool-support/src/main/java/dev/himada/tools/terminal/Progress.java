package dev.himada.tools.terminal;

import java.io.PrintWriter;
import picocli.CommandLine;

/** A bar that is redrawn in place on a terminal. Elsewhere each step is a plain line on standard error. */
public final class Progress implements AutoCloseable {
    private static final int WIDTH = 24;
    private static final String ERASE_LINE = "\r\033[K";

    private final boolean terminal = isTerminal();
    private final PrintWriter out;
    private final int steps;
    private int done;

    public Progress(CommandLine command, int steps) {
        // On a terminal the bar shares the results' stream, so it is surely gone before they appear.
        this.out = terminal ? command.getOut() : command.getErr();
        this.steps = steps;
    }

    @SuppressWarnings(
            "SystemConsoleNull") // The launchers ask for the console that is null when a stream is redirected.
    private static boolean isTerminal() {

        return System.console() != null && !"dumb".equals(System.getenv("TERM"));
    }

    /** Shows that the next step has begun. */
    public void step(String label) {
        int filled = WIDTH * Math.min(done, steps) / steps;
        done++;
        String line = "[" + "#".repeat(filled) + ".".repeat(WIDTH - filled) + "] " + done + "/" + steps + " "
                + Text.safe(label);
        out.print(terminal ? ERASE_LINE + line : line + System.lineSeparator());
        out.flush();
    }

    @Override
    public void close() {
        if (terminal) {
            out.print(ERASE_LINE);
            out.flush();
        }
    }
}
