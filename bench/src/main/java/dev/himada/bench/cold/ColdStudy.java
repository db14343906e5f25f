package dev.himada.bench.cold;

import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.OutputFile;
import dev.himada.tools.terminal.Progress;
import dev.himada.tools.terminal.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Runs {@code himada bench --cold}, which measures programs in new JVMs with default settings. */
public final class ColdStudy {
    private static final List<String> NAMES =
            List.of("transformer", "top-k", "dot", "mixed", "threads", "light", "pairs", "load", "exit");

    private final Map<String, ColdCase> cases = new LinkedHashMap<>();
    private final int rounds;
    private final @Nullable OutputFile json;

    /** Checks the options. No names means every case. */
    public ColdStudy(List<String> names, int rounds, @Nullable Path json) {
        for (String name : names.isEmpty() ? NAMES : names) {
            cases.put(name, named(name));
        }
        this.rounds = rounds;
        this.json = json == null ? null : new OutputFile(json);
    }

    private static ColdCase named(String name) {
        return switch (name) {
            case "transformer", "top-k", "dot", "mixed" -> new JobCase(name);
            case "threads" -> new ThreadsCase();
            case "light" -> new LightCase();
            case "pairs" -> new PairsCase();
            case "load" -> new LoadCase();
            case "exit" -> new ExitCase();
            default ->
                throw CommandException.badInput(
                        "--case is '" + name + "', but must be one of " + String.join(", ", NAMES));
        };
    }

    /** Measures the cases and prints the table. A case that fails does not stop the others. */
    public void run(CommandLine command) {
        ColdReport report = new ColdReport();
        List<String> failures = measure(command, report);
        report.print(command.getOut());
        command.getOut().flush();
        failures.stream().flatMap(String::lines).map(Text::safe).forEach(command.getErr()::println);
        if (json != null) {
            json.writeText(out -> out.print(report.json(failures)));
        }
        if (!failures.isEmpty()) {
            throw CommandException.failed(failures.size() + " of the benchmarks did not run");
        }
    }

    private List<String> measure(CommandLine command, ColdReport report) {
        String classPath = UserClassPath.from(System.getProperty("java.class.path", ""));
        List<String> failures = new ArrayList<>();
        try (TempHomes homes = new TempHomes();
                Progress progress = new Progress(command, 2 * cases.size())) {
            cases.forEach((name, one) -> {
                for (boolean vectorApi : new boolean[] {false, true}) {
                    String label = name + ", Vector API " + (vectorApi ? "on" : "off");
                    progress.step(label);
                    try {
                        one.measure(new ChildLauncher(homes, classPath, vectorApi), rounds, report);
                    } catch (IOException e) {
                        failures.add(label + ": " + e.getMessage());
                    }
                }
            });
        } catch (IOException e) {
            throw CommandException.failed("cannot make a temporary folder: " + CommandException.reason(e));
        }
        return failures;
    }
}
