package dev.himada.bench;

import dev.himada.bench.report.PeersChart;
import dev.himada.bench.report.StudyJson;
import dev.himada.bench.report.StudyTable;
import dev.himada.bench.study.Study;
import dev.himada.bench.study.StudyTrial;
import dev.himada.bench.study.TrialFork;
import dev.himada.bench.study.TrialResults;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.OutputFile;
import dev.himada.tools.terminal.Progress;
import dev.himada.tools.terminal.Text;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Runs the trials of a study. Its files are written anew after each, so that a run that is cut off keeps them. */
final class StudyRun {
    private final Study study;
    private final List<String> notes = new ArrayList<>();
    private final List<TrialResults> results = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();
    private final List<Runnable> writers = new ArrayList<>();

    StudyRun(Study study, List<String> peers, @Nullable Path json, @Nullable Path chart, @Nullable Path markdown) {
        this.study = study;
        notes.add("Java " + Runtime.version() + " on " + Runtime.getRuntime().availableProcessors() + " "
                + System.getProperty("os.arch") + " processors");
        notes.addAll(peers);
        addWriter(json, () -> StudyJson.of(study, notes, failures, results));
        addWriter(chart, () -> PeersChart.of(results));
        addWriter(markdown, this::markdown);
    }

    private void addWriter(@Nullable Path path, Supplier<String> content) {
        if (path != null) {
            OutputFile file = new OutputFile(path);
            writers.add(() -> file.write(out -> out.write(content.get().getBytes(StandardCharsets.UTF_8))));
        }
    }

    void run(List<StudyTrial> trials, CommandLine command) {
        PrintWriter out = command.getOut();
        notes.forEach(note -> out.println(Text.safe(note)));
        out.flush();
        try (Progress progress = new Progress(command, trials.size())) {
            for (StudyTrial trial : trials) {
                progress.step(trial.toString());
                try {
                    results.add(TrialFork.run(trial));
                } catch (CommandException e) {
                    failures.add("Not run: " + trial + ": " + e.getMessage());
                }
                writers.forEach(Runnable::run);
            }
        }
        StudyTable.cells(study, results).print(out);
        StudyTable.verdicts(study, results).print(out);
        failures.forEach(line -> out.println(Text.safe(line)));
        out.flush();
        if (!failures.isEmpty()) {
            throw CommandException.failed(failures.size() + " of the benchmarks did not run");
        }
    }

    private String markdown() {
        return Stream.concat(notes.stream(), failures.stream())
                        .map(line -> "- " + Text.safe(line).replaceAll("[\\\\`*<\\[&]", "\\\\$0") + "\n")
                        .collect(Collectors.joining())
                + StudyTable.cells(study, results).markdown()
                + StudyTable.verdicts(study, results).markdown();
    }
}
