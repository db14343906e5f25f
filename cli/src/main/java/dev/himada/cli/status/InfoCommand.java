package dev.himada.cli.status;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.himada.analysis.query.Roofline;
import dev.himada.cli.shell.EngineOptions;
import dev.himada.cli.shell.JsonOutput;
import dev.himada.cli.shell.Subcommand;
import dev.himada.engine.Thresholds;
import dev.himada.store.Telemetry;
import dev.himada.tools.terminal.Table;
import dev.himada.tools.terminal.Text;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Shows the machine as an engine sees it. */
@Command(
        name = "info",
        description = "Shows the machine, back ends, sensors, roofline, size thresholds and profile.",
        footer = {
            "",
            "The source of a choice is default for a prediction, profile for a saved race,",
            "or override for a pin. The roofline is what the best kernels reach on a matmul",
            "of side 480 and on dot products from 16 KiB to 64 MiB, which is a little under",
            "the hardware's limit. Measuring it takes a few seconds."
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class InfoCommand extends Subcommand implements Runnable {

    @Mixin
    private EngineOptions options;

    @Option(names = "--json", description = "Prints one JSON object.")
    private boolean json;

    @Override
    public void run() {
        Info info = Info.gather(options);
        PrintWriter out = out();
        if (json) {
            JsonOutput.print(out, json(info));
            return;
        }
        for (Table table : List.of(machine(info), backends(info), roofline(info.roofline()), thresholds(info))) {
            table.print(out);
            out.println();
        }
        out.println("Work is elements, or m*k*n for a product. Each choice holds up to the next.");
    }

    private static Table machine(Info info) {
        Table table = new Table().text("machine", "");
        info.machine().forEach((key, value) -> table.row(List.of(key, value)));
        info.sensors().forEach((name, pressure) -> table.row(List.of(name + " sensor", pressure.describe())));
        SavedProfile profile = info.profile();
        table.row(List.of("profile", profile.file().toString()));
        table.row(List.of(
                "profile age",
                profile.age()
                        .map(age ->
                                Text.duration(age) + ", " + profile.entries().size() + " buckets")
                        .orElse("nothing is saved yet: 'himada tune' fills it")));
        profile.problem().ifPresent(problem -> table.row(List.of("profile problem", problem)));
        return table;
    }

    private static Table backends(Info info) {
        Table table = new Table().text("back end", "");
        info.backends()
                .forEach(one -> table.row(List.of(
                        one.name(),
                        one.available() ? one.detail() : "missing: " + one.detail() + " (" + one.remedy() + ")")));
        return table;
    }

    private static Table roofline(Roofline roofline) {
        Table table = new Table().text("roofline").numbers("one thread", "all threads");
        BiConsumer<String, Roofline.Ceiling> row = (name, ceiling) ->
                table.row(List.of(name, Text.figure(ceiling.oneThread()), Text.figure(ceiling.allThreads())));
        row.accept("f32 GFLOP/s", roofline.f32());
        row.accept("f64 GFLOP/s", roofline.f64());
        roofline.levels()
                .forEach(level -> row.accept("GB/s on " + Text.bytes((double) level.bytes()), level.bandwidth()));
        return table;
    }

    private static Table thresholds(Info info) {
        Table table = new Table().text("family", "class").numbers("from work").text("variant", "source");
        info.thresholds()
                .forEach(step -> table.row(
                        List.of(step.family(), step.kind(), Long.toString(step.from()), step.variant(), source(step))));
        return table;
    }

    private static String source(Thresholds.Step step) {
        return step.source().name().toLowerCase(Locale.ROOT);
    }

    private static ObjectNode json(Info info) {
        ObjectNode root = JsonOutput.object();
        info.machine().forEach(root.putObject("machine")::put);
        Telemetry.putBackends(root, info.backends());
        ArrayNode sensors = root.putArray("sensors");
        info.sensors().forEach((name, pressure) -> {
            ObjectNode sensor = sensors.addObject()
                    .put("name", name)
                    .put("detail", pressure.detail())
                    .putNull("pressure");
            pressure.level().ifPresent(level -> sensor.put("pressure", level));
            JsonOutput.put(sensor, "celsius", pressure.celsius());
        });
        Rooflines.write(root.putObject("roofline"), info.roofline());
        ArrayNode thresholds = root.putArray("thresholds");
        info.thresholds()
                .forEach(step -> thresholds
                        .addObject()
                        .put("family", step.family())
                        .put("class", step.kind())
                        .put("from_work", step.from())
                        .put("variant", step.variant())
                        .put("source", source(step)));
        root.putObject("profile")
                .put("path", info.profile().file().toString())
                .put("buckets", info.profile().entries().size())
                .put(
                        "age_seconds",
                        info.profile().age().map(Duration::toSeconds).orElse(null))
                .put("problem", info.profile().problem().orElse(null));
        return root;
    }
}
