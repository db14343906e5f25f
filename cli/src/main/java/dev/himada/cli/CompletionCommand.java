package dev.himada.cli;

import dev.himada.cli.log.AdaptLogCommand;
import dev.himada.cli.shell.Subcommand;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Prints the script that completes both commands. */
@Command(
        name = "completion",
        description = "Prints a script that completes himada and adapt-log in bash and zsh.",
        footer = {"", "Try it with: source <(himada completion)"})
final class CompletionCommand extends Subcommand implements Runnable {

    @Override
    public void run() {

        out().print(AutoComplete.bash("himada", new CommandLine(new Himada())));
        out().print(AutoComplete.bash("adapt-log", new CommandLine(new AdaptLogCommand())));
    }
}
