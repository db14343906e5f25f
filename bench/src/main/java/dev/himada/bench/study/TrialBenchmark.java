package dev.himada.bench.study;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** The JMH entry point of a trial's fork. It reads the trial as JSON, and writes the results to a file. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters.
public class TrialBenchmark {
    @Param({})
    public String trial;

    @Param({})
    public String file;

    @Benchmark
    public void run(Blackhole sink) throws IOException, InterruptedException {
        ObjectMapper json = new ObjectMapper();
        try (TrialRunner runner = new TrialRunner(json.readValue(trial, StudyTrial.class))) {
            json.writeValue(new File(file), runner.run(sink));
        }
    }
}
