package dev.himada.cli;

import dev.himada.cli.log.AdaptLogCommand;
import java.io.PrintWriter;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Prints the script that completes both commands. */
@Command(
        name = "completion",
        description = "Prints a script that completes himada and adapt-log in bash and zsh.",
        footer = {"", "Try it with: source <(himada completion)"})
@SuppressWarnings("NullAway.Init") // picocli sets the field.
final class CompletionCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Override
    public void run() {
        PrintWriter out = spec.commandLine().getOut();
        out.print(AutoComplete.bash("himada", new CommandLine(new Himada())));
        out.print(AutoComplete.bash("adapt-log", new CommandLine(new AdaptLogCommand())));
    }
}
