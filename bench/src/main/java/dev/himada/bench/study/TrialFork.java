package dev.himada.bench.study;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.timing.ChildProcess;
import dev.himada.tools.timing.Report;
import dev.himada.tools.timing.ReportRow;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/** Runs each trial in a JVM of its own, with the options of this one. The trial goes there as JSON, and its row comes back so. */
public final class TrialFork {
    private static final ObjectMapper JSON = new ObjectMapper();

    private TrialFork() {}

    public static void measure(List<StudyTrial> trials, Report report) {
        report.run(trials.stream()
                .map(trial -> new Report.Step(trial.toString(), () -> report.add(fork(trial))))
                .toList());
    }

    static ReportRow fork(StudyTrial trial) {
        List<String> flags =
                new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
        // A saved profile would steer later trials, and the user's own programs.
        flags.add("-Dhimada.persist=false");
        // JMH uses sun.misc.Unsafe.
        flags.add("-Dsun.misc.unsafe.memory.access=allow");
        if (trial.study() == Study.SAFEPOINTS) {
            flags.add("-XX:+Use" + trial.choice() + "GC");
        }
        List<String> command = ChildProcess.java(
                System.getProperty("java.home"),
                flags,
                System.getProperty("java.class.path"),
                TrialFork.class.getName());
        try (ChildProcess child = new ChildProcess("its JVM", command, environment -> {})) {
            return JSON.readValue(
                    child.send(JSON.writeValueAsString(trial))
                            .finish()
                            .values("row")
                            .getFirst(),
                    ReportRow.class);
        } catch (JsonProcessingException e) {
            throw CommandException.failed("cannot read the results of its JVM: " + e.getMessage());
        }
    }

    public static void main(String[] args) {
        // A peer's threads would otherwise keep this JVM alive.
        try {
            StudyTrial trial = JSON.readValue(System.in, StudyTrial.class);
            System.out.println("row "
                    + Text.asciiJson(JSON.writeValueAsString(trial.study().measure(trial))));
            System.exit(0);
        } catch (IOException | RuntimeException | Error e) {
            System.out.println(e);
            System.exit(1);
        }
    }
}
