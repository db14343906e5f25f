package dev.himada.bench.cold;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.himada.bench.cold.ColdReportRow.Target;
import dev.himada.bench.cold.ColdReportRow.Unit;
import dev.himada.bench.cold.program.ExitProgram;
import dev.himada.bench.cold.program.JobProgram;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ColdStudyTest {

    @Test
    void childrenGetOnlyTheJarsThatAUserHas() {
        String wanted = String.join(File.pathSeparator, "himada-adaptive-1.jar", "jna-jpms-5.jar");
        assertThat(UserClassPath.from(
                        String.join(File.pathSeparator, "jmh-core-1.jar", wanted, "himada-kernels-gpu-1.jar")))
                .isEqualTo(wanted);
    }

    @Test
    void aChildReportsItsResultOrTheEndOfItsOutput() throws IOException {
        Path home;
        try (TempHomes homes = new TempHomes()) {
            ChildLauncher launcher =
                    new ChildLauncher(homes, UserClassPath.from(System.getProperty("java.class.path")), false);
            home = homes.empty();
            assertThat(launcher.run(home, ExitProgram.class).number("checksum")).isEqualTo(32);
            assertThatIOException()
                    .isThrownBy(() -> launcher.run(homes.empty(), JobProgram.class, "nope"))
                    .withMessageContainingAll("JobProgram nope ended with status 1", "there is no job named nope");
        }
        assertThat(home).doesNotExist();
    }

    @Test
    void theVerdictFollowsTheMedianRatio() {
        ColdReport report = new ColdReport();
        ColdReportRow job = report.row("dot", false, "empty", Unit.NANOSECONDS, Target.atMost(1.2));
        job.add(110, 100);
        job.add(220, 200);
        job.add(900, 100);
        report.row("threads", true, "profile", Unit.NANOSECONDS, Target.atMost(2e9))
                .add(Double.POSITIVE_INFINITY);
        StringWriter table = new StringWriter();
        report.print(new PrintWriter(table));
        assertThat(table.toString())
                .containsPattern("dot +off +empty +220 ns +100 ns +1.10x +0% +<= 1.20x +met")
                .containsPattern("not reached.* missed");
        assertThat(report.json(List.of())).contains("\"ratio\" : 1.1").doesNotContain("Infinity");
    }
}
