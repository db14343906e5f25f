package dev.himada.bench.cold;

import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.timing.Report;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;

/** Runs {@code himada bench --cold}, which measures programs in new JVMs with default settings. */
public final class ColdStudy {
    private static final List<String> NAMES =
            List.of("transformer", "top-k", "dot", "mixed", "threads", "light", "pairs", "load", "exit");
    private static final int ROUNDS = 3;

    private ColdStudy() {}

    /** Measures the named cases, or all if none is named, without the Vector API flag and then with it. */
    public static void measure(List<String> names, boolean quick, Report report) {

        try (TempHomes homes = new TempHomes()) {
            List<Report.Step> steps = new ArrayList<>();
            for (String name : new LinkedHashSet<>(names.isEmpty() ? NAMES : names)) {
                for (boolean vectorApi : new boolean[] {false, true}) {
                    ChildLauncher launcher = new ChildLauncher(System.getProperty("java.class.path"), vectorApi);
                    ColdCases cases = new ColdCases(launcher, homes, quick ? 1 : ROUNDS, report);
                    steps.add(new Report.Step(name + ", Vector API " + launcher.flag(), named(name, cases)));
                }
            }
            report.run(steps);
        }
    }

    private static Runnable named(String name, ColdCases cases) {
        return switch (name) {
            case "transformer", "top-k", "dot", "mixed" -> () -> cases.job(name);
            case "threads" -> cases::threads;
            case "light" -> cases::light;
            case "pairs" -> cases::pairs;
            case "load" -> cases::load;
            case "exit" -> cases::exit;
            default ->
                throw CommandException.badInput(
                        "--case is '" + name + "', but must be one of " + String.join(", ", NAMES));
        };
    }
}
