package dev.himada.cli.tuning;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.himada.cli.shell.EngineOptions;
import dev.himada.cli.shell.JsonOutput;
import dev.himada.cli.shell.Subcommand;
import dev.himada.engine.EngineRuntime;
import dev.himada.engine.Internals;
import dev.himada.store.ProfileStore;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Progress;
import dev.himada.tools.terminal.Table;
import dev.himada.tools.terminal.Text;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Tunes for a real workload. */
@Command(name = "calibrate", description = "Tunes the shapes that a program really used, and saves the profile.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class CalibrateCommand extends Subcommand implements Runnable {

    @Mixin
    private EngineOptions options;

    @Parameters(paramLabel = "FILE", description = "A trace, or a file written through himada.telemetry.out.")
    private Path file;

    @Option(names = "--dry-run", description = "Shows what would change, and saves nothing.")
    private boolean dryRun;

    @Option(names = "--json", description = "Prints one JSON object.")
    private boolean json;

    @Override
    public void run() {
        UsedBuckets used = UsedBuckets.read(file);
        Calibration result;
        ProfileStore store;
        boolean hot;
        try (EngineRuntime core = Internals.of(options.observer().frozen(false).start());
                Progress progress = progress(used.uses().size())) {

            result = Calibration.run(core, used.uses(), progress);
            hot = core.measuredHot();
            store = core.profileStore();
        }
        if (hot && !dryRun) {
            throw CommandException.failed("nothing was saved: the machine was too hot for the timings to be kept");
        }
        List<String> notes = new ArrayList<>(used.notes());
        if (!dryRun) {
            ProfileCommand.save(store, result.entries(), notes::add);
        }

        if (json) {
            JsonOutput.print(
                    out(),
                    json(result, notes)
                            .put("saved", !dryRun)
                            .put("profile", store.file().toString()));
        } else {
            print(result, out());
            notes.add(
                    dryRun
                            ? "A dry run: nothing was saved."
                            : "Saved " + result.entries().size() + " buckets to " + store.file());
            notes.forEach(this::say);
        }
    }

    private static void print(Calibration result, PrintWriter out) {
        Table costs = new Table()
                .text("family", "bucket")
                .numbers("shape", "calls")
                .text("before")
                .numbers("time")
                .text("after")
                .numbers("time", "change");
        result.costs()
                .forEach(cost -> costs.row(List.of(
                        cost.entry().family(),
                        cost.entry().bucket(),
                        cost.shape(),
                        Long.toString(cost.calls()),
                        cost.before(),
                        Text.known(cost.beforeNanos(), Text::time),
                        cost.entry().race().winner(),
                        Text.known(cost.afterNanos(), Text::time),
                        Text.known(cost.change(), Text::change))));
        costs.print(out);
        out.println();
        Table thresholds =
                new Table().text("family", "class", "variant").numbers("from work, before", "after", "change");
        DoubleFunction<String> whole = work -> Long.toString((long) work);
        result.thresholds()
                .forEach(shift -> thresholds.row(List.of(
                        shift.family(),
                        shift.kind(),
                        shift.variant(),
                        Text.known(shift.before(), whole),
                        Text.known(shift.after(), whole),
                        Text.known(shift.change(), Text::change))));
        thresholds.print(out);
        out.println();
        out.println("Time in kernels for this workload: " + Text.known(result.change(), Text::change));
    }

    private static ObjectNode json(Calibration result, List<String> notes) {
        ObjectNode root = JsonOutput.object();
        ArrayNode costs = root.putArray("costs");
        for (Calibration.Cost cost : result.costs()) {
            ObjectNode row = costs.addObject()
                    .put("family", cost.entry().family())
                    .put("bucket", cost.entry().bucket())
                    .put("shape", cost.shape())
                    .put("calls", cost.calls())
                    .put("variant_before", cost.before())
                    .put("variant_after", cost.entry().race().winner());
            put(row, "nanos", cost.beforeNanos(), cost.afterNanos(), cost.change());
        }
        ArrayNode thresholds = root.putArray("thresholds");
        for (Calibration.Shift shift : result.thresholds()) {
            ObjectNode row = thresholds
                    .addObject()
                    .put("family", shift.family())
                    .put("class", shift.kind())
                    .put("variant", shift.variant());
            put(row, "from_work", shift.before(), shift.after(), shift.change());
        }
        notes.forEach(root.putArray("notes")::add);
        return JsonOutput.put(root, "change_percent", 100 * result.change());
    }

    private static void put(ObjectNode row, String key, double before, double after, double change) {
        JsonOutput.put(row, key + "_before", before);
        JsonOutput.put(row, key + "_after", after);
        JsonOutput.put(row, "change_percent", 100 * change);
    }
}
