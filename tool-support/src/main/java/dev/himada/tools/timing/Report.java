package dev.himada.tools.timing;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.OutputFile;
import dev.himada.tools.terminal.Progress;
import dev.himada.tools.terminal.Table;
import dev.himada.tools.terminal.Text;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/**
 * The results of a benchmark, for a terminal, as Markdown and as JSON. Rows that start with the same heading form a
 * table, which has the columns in which some row has a value.
 */
public final class Report {
    /** A part of a benchmark that can fail without stopping the others. */
    public record Step(String label, Runnable work) {}

    private final CommandLine command;
    private final List<ReportRow> rows = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final Set<String> failures = new LinkedHashSet<>();
    private final Map<OutputFile, Function<Report, String>> files = new LinkedHashMap<>();
    private int printedNotes;

    public Report(CommandLine command) {
        this.command = command;
        note("Java " + Runtime.version() + " on " + Runtime.getRuntime().availableProcessors() + " "
                + System.getProperty("os.arch") + " processors");
    }

    /** Has a file written, if one is named. It is written anew after each step, so that a run that is cut off leaves it. */
    public void saveTo(@Nullable Path file, Function<Report, String> content) {
        if (file != null) {
            files.put(new OutputFile(file), content);
        }
    }

    public void add(ReportRow row) {
        rows.add(row);
    }

    /** Returns the row that has all the entries of a key. If there is none yet, the key is added as that row. */
    public ReportRow row(ReportRow key) {
        for (ReportRow row : rows) {
            if (row.entries().entrySet().containsAll(key.entries().entrySet())) {
                return row;
            }
        }
        add(key);
        return key;
    }

    /** Adds a line, which is printed before the steps if it is known by then, and otherwise after the tables. */
    public void note(String line) {
        notes.add(line);
    }

    public List<ReportRow> rows() {
        return Collections.unmodifiableList(rows);
    }

    /** Runs the steps under a progress bar, and lists those that throw a {@link CommandException} as not run. */
    public void run(List<Step> steps) {
        printNotes();
        try (Progress progress = new Progress(command, steps.size())) {
            for (Step step : steps) {
                progress.step(step.label());
                try {
                    step.work().run();
                } catch (CommandException e) {
                    failures.add("Not run: " + step.label() + ": " + e.getMessage());
                }
                save();
            }
        }
    }

    /** Prints the results and writes the files, and then fails if a step did. */
    public void finish() {
        PrintWriter out = command.getOut();
        for (Table table : tables()) {
            out.println();
            table.print(out);
        }
        printNotes();
        failures.stream().flatMap(String::lines).map(Text::safe).forEach(out::println);
        out.flush();
        save();
        if (!failures.isEmpty()) {
            throw CommandException.failed(failures.size() + " of the benchmarks did not run");
        }
    }

    private void printNotes() {
        notes.stream().skip(printedNotes).map(Text::safe).forEach(command.getOut()::println);
        printedNotes = notes.size();
        command.getOut().flush();
    }

    private void save() {
        files.forEach((file, content) -> file.writeText(out -> out.print(content.apply(this))));
    }

    private List<Table> tables() {
        Map<String, List<ReportRow>> groups = rows.stream()
                .collect(Collectors.groupingBy(
                        row -> row.entries().keySet().iterator().next(), LinkedHashMap::new, Collectors.toList()));
        return groups.values().stream().map(Report::table).toList();
    }

    private static Table table(List<ReportRow> rows) {
        List<String> headings = rows.stream()
                .flatMap(row -> row.entries().keySet().stream())
                .distinct()
                .filter(heading ->
                        rows.stream().anyMatch(row -> row.get(heading).value() != null))
                .toList();
        Table table = new Table();
        for (String heading : headings) {
            if (rows.stream().allMatch(row -> row.get(heading).rightAligned())) {
                table.numbers(heading);
            } else {
                table.text(heading);
            }
        }
        rows.forEach(row -> table.row(
                headings.stream().map(heading -> row.get(heading).text()).toList()));
        return table;
    }

    public String markdown() {
        return Stream.concat(
                        Stream.concat(notes.stream(), failures.stream())
                                .map(line -> "- " + Text.safe(line).replaceAll("[\\\\`*<\\[&]", "\\\\$0") + "\n"),
                        tables().stream().map(table -> "\n" + table.markdown()))
                .collect(Collectors.joining());
    }

    /** Returns each row as an object whose keys are its headings in snake case. A figure that is not known is left out. */
    public String json() {
        ObjectNode root = new ObjectMapper().createObjectNode();
        notes.forEach(root.putArray("notes")::add);
        failures.forEach(root.putArray("failures")::add);
        ArrayNode results = root.putArray("results");
        for (ReportRow row : rows) {
            ObjectNode result = results.addObject();
            row.entries().forEach((heading, entry) -> {
                if (entry.value() != null) {
                    result.putPOJO(key(heading), entry.value());
                }
            });
            ObjectNode samples = result.putObject("samples");
            row.samples().forEach((name, values) -> {
                ArrayNode array = samples.putArray(key(name));
                values.forEach(value -> array.add(Double.isFinite(value) ? value : null));
            });
        }
        return root.toPrettyString() + "\n";
    }

    private static String key(String heading) {
        return heading.toLowerCase(Locale.ROOT).replace("/", " per ").replaceAll("\\W+", "_");
    }
}
