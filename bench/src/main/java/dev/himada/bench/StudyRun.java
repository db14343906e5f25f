package dev.himada.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.OutputFile;
import dev.himada.tools.terminal.Progress;
import dev.himada.tools.terminal.Text;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Runs the trials of a study. Its files are written anew after each, so that a run that is cut off keeps them. */
final class StudyRun {
    private final Study study;
    private final List<String> notes = new ArrayList<>();
    private final List<Laps> results = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();
    private final List<Runnable> writers = new ArrayList<>();

    StudyRun(Study study, List<String> peers, @Nullable Path json, @Nullable Path chart, @Nullable Path markdown) {
        this.study = study;
        notes.add("Java " + Runtime.version() + " on " + Runtime.getRuntime().availableProcessors() + " "
                + System.getProperty("os.arch") + " processors");
        notes.addAll(peers);
        keep(json, this::json);
        keep(chart, () -> Chart.of(results));
        keep(markdown, this::markdown);
    }

    private void keep(@Nullable Path path, Supplier<String> content) {
        if (path != null) {
            OutputFile file = new OutputFile(path);
            writers.add(() -> file.write(out -> out.write(content.get().getBytes(StandardCharsets.UTF_8))));
        }
    }

    void run(List<Trial> trials, CommandLine command) {
        PrintWriter out = command.getOut();
        notes.forEach(note -> out.println(Text.safe(note)));
        out.flush();
        try (Progress progress = new Progress(command, trials.size())) {
            for (Trial trial : trials) {
                progress.step(trial.toString());
                try {
                    results.add(Forks.race(trial));
                } catch (CommandException e) {
                    failures.add("Not run: " + trial + ": " + e.getMessage());
                }
                writers.forEach(Runnable::run);
            }
        }
        Sheet.cells(study, results).print(out);
        Sheet.verdicts(study, results).print(out);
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
                + Sheet.cells(study, results).markdown()
                + Sheet.verdicts(study, results).markdown();
    }

    private String json() {
        ObjectNode root = new ObjectMapper().createObjectNode().put("study", study.label());
        notes.forEach(root.putArray("notes")::add);
        failures.forEach(root.putArray("failures")::add);
        ArrayNode rows = root.putArray("results");
        for (Laps laps : results) {
            Trial trial = laps.trial();
            ObjectNode row = rows.addObject().put("family", trial.work().family());
            trial.work().shape().forEach(row.putArray("shape")::add);
            row.put("threads", trial.threads())
                    .put("variant", laps.selected())
                    .put("fastest_rival", laps.rival().name())
                    .put("speed_up", laps.ratio())
                    .put("spread", laps.spread());
            if (study == Study.SAFEPOINTS) {
                row.put("collector", trial.collector());
            } else {
                row.put("rate", laps.rate()).put("rate_unit", laps.rateUnit());
            }
            laps.roofline().ifPresent(share -> row.put("share_of_roofline", share));
            laps.skipped().forEach(row.putObject("skipped")::put);
            ArrayNode contenders = row.putArray("contenders");
            for (Laps.Times times : laps.times()) {
                ObjectNode one = contenders
                        .addObject()
                        .put("name", times.name())
                        .put("role", times.role().name().toLowerCase(Locale.ROOT))
                        .put("nanos", times.median())
                        .put("speed_up", laps.ratio(times));
                times.nanos().forEach(one.putArray("samples")::add);
            }
        }
        return root.toPrettyString() + "\n";
    }
}
