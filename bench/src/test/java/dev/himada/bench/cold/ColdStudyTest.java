package dev.himada.bench.cold;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.himada.bench.cold.program.ExitProgram;
import dev.himada.bench.cold.program.JobProgram;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.timing.Report;
import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class ColdStudyTest {

    @Test
    void childrenGetOnlyTheJarsThatAUserHas() {
        String wanted = String.join(File.pathSeparator, "himada-adaptive-1.jar", "jna-jpms-5.jar");
        assertThat(new ChildLauncher(
                                String.join(
                                        File.pathSeparator, "lucene-core-1.jar", wanted, "himada-kernels-gpu-1.jar"),
                                false)
                        .classPath())
                .isEqualTo(wanted);
    }

    @Test
    void aChildReportsItsResultOrTheEndOfItsOutput() {
        Path home;
        try (TempHomes homes = new TempHomes()) {
            ChildLauncher launcher = new ChildLauncher(System.getProperty("java.class.path"), false);
            home = homes.empty();
            assertThat(launcher.run(home, ExitProgram.class).number("checksum")).isEqualTo(32);
            assertThatExceptionOfType(CommandException.class)
                    .isThrownBy(() -> launcher.run(homes.empty(), JobProgram.class, "nope"))
                    .withMessageContainingAll("JobProgram nope ended with status 1", "there is no job named nope");
        }
        assertThat(home).doesNotExist();
    }

    @Test
    void aRowHasTheMedianOfItsRatios() {
        Report report = new Report(new CommandLine(CommandSpec.create()));
        try (TempHomes homes = new TempHomes()) {
            ColdCases cases = new ColdCases(new ChildLauncher("", false), homes, 1, report);
            cases.sample("dot", "empty", Text::time, 110, 100);
            cases.sample("threads", "profile", Text::time, Double.POSITIVE_INFINITY);
            cases.sample("dot", "empty", Text::time, 220, 200);
            cases.sample("dot", "empty", Text::time, 900, 100);
        }

        assertThat(report.markdown())
                .contains("| dot | off | empty | 220 ns | 100 ns | 1.10x | 0% |", "| not reached |");
        assertThat(report.json()).contains("\"ratio\" : 1.1").doesNotContain("Infinity");
    }
}
