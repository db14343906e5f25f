package dev.himada.bench.grid;

import dev.himada.bench.harness.FmaPeak;
import dev.himada.bench.harness.JmhForks;
import dev.himada.bench.harness.Samples;
import dev.himada.tools.terminal.Progress;
import java.util.Map;
import picocli.CommandLine;

/** Times the entries of the grid, and one core's FMA peak, in a JMH fork each. */
public record GridRunner(JmhForks forks, int threads) {
    /** Gives every entry one fork in each round, so that a change in the machine's speed affects all entries alike. */
    public void measure(GridResults results, int rounds, CommandLine command) {
        int steps = rounds * (results.entries().size() + results.peaks().size());
        try (Progress progress = new Progress(command, steps)) {
            for (int round = 0; round < rounds; round++) {
                results.entries().forEach((entry, samples) -> {
                    progress.step(entry.toString());
                    time(entry, samples);
                });
                results.peaks().forEach((type, samples) -> {
                    progress.step(type.label() + " FMA peak");
                    JmhForks.run(
                            forks.options(FmaPeak.of(type).benchmark().getName()), Map.of(JmhForks.WHOLE, samples));
                });
            }
        }
    }

    private void time(GridEntry entry, Samples samples) {
        JmhForks.run(
                forks.options(CallBenchmark.class.getName())
                        .param("cell", entry.cell().encode())
                        .param("kind", entry.kind().name())
                        .param("name", entry.name())
                        .param("threads", Integer.toString(threads)),
                Map.of(JmhForks.WHOLE, samples));
    }
}
