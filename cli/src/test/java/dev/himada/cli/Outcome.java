package dev.himada.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.tools.terminal.Shell;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** What a command printed, and its exit status. */
record Outcome(int status, String out, String err) {
    static Outcome of(Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] words = Arrays.stream(args).map(Object::toString).toArray(String[]::new);
        int status = Shell.execute(new Himada(), new PrintWriter(out), new PrintWriter(err), words);
        return new Outcome(status, out.toString(), err.toString());
    }

    void assertRefused(String... fragments) {
        assertThat(status).as(err).isEqualTo(2);
        assertThat(out).isEmpty();
        assertThat(err).startsWith("himada: ").contains(fragments).hasLineCount(1);
    }
}
