package dev.himada.cli;

import dev.himada.cli.demo.DemoCommand;
import dev.himada.cli.log.AdaptLogCommand;
import dev.himada.cli.report.ReportCommand;
import dev.himada.cli.run.EvalCommand;
import dev.himada.cli.run.RunCommand;
import dev.himada.cli.shell.Version;
import dev.himada.cli.status.DevicesCommand;
import dev.himada.cli.status.InfoCommand;
import dev.himada.cli.trace.AnalyzeCommand;
import dev.himada.cli.trace.RecordCommand;
import dev.himada.cli.tuning.CalibrateCommand;
import dev.himada.cli.tuning.ExplainCommand;
import dev.himada.cli.tuning.ProfileCommand;
import dev.himada.cli.tuning.TuneCommand;
import dev.himada.tools.terminal.Shell;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code himada} command, which is a list of subcommands. */
@Command(
        name = "himada",
        description = "Runs the fastest correct numeric kernel for this machine, and shows why it was chosen.",
        subcommands = {
            DemoCommand.class,
            RunCommand.class,
            EvalCommand.class,
            TuneCommand.class,
            ExplainCommand.class,
            ProfileCommand.class,
            CalibrateCommand.class,
            InfoCommand.class,
            RecordCommand.class,
            AnalyzeCommand.class,
            ReportCommand.class,
            AdaptLogCommand.class,
            DevicesCommand.class,
            SelfTestCommand.class,
            BenchCommand.class,
            CompletionCommand.class
        },
        mixinStandardHelpOptions = true,
        versionProvider = Version.class,
        scope = ScopeType.INHERIT)
public final class Himada {
    Himada() {}

    public static void main(String[] args) {
        System.exit(Shell.execute(new Himada(), args));
    }
}
