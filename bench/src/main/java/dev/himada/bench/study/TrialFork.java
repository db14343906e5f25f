package dev.himada.bench.study;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.himada.bench.harness.JmhForks;
import dev.himada.bench.harness.Samples;
import dev.himada.tools.terminal.CommandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Runs one trial in a JVM of its own. JMH sees a single shot: the fork times the contenders itself, and writes their times to a file. */
public final class TrialFork {
    private TrialFork() {}

    public static TrialResults run(StudyTrial trial) {
        try {
            Path file = Files.createTempFile("himada-bench", ".json");
            file.toFile().deleteOnExit();
            ObjectMapper json = new ObjectMapper();
            List<String> flags = new ArrayList<>(List.of(JmhForks.NO_PROFILE));
            if (!trial.collector().isEmpty()) {
                flags.add("-XX:+Use" + trial.collector() + "GC");
            }
            Samples shot = new Samples();
            JmhForks.run(
                    new OptionsBuilder()
                            .include(TrialBenchmark.class.getName())
                            .mode(Mode.SingleShotTime)
                            .forks(1)
                            .warmupIterations(0)
                            .measurementIterations(1)
                            .param("trial", json.writeValueAsString(trial))
                            .param("file", file.toString())
                            .jvmArgsAppend(flags.toArray(String[]::new))
                            .shouldFailOnError(true),
                    Map.of(JmhForks.WHOLE, shot));
            if (shot.failure().isPresent()) {
                throw CommandException.failed(shot.failure().get());
            }
            return json.readValue(file.toFile(), TrialResults.class);
        } catch (IOException e) {
            throw CommandException.failed("cannot get the fork's results: " + CommandException.reason(e));
        }
    }
}
