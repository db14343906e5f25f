package dev.himada.cli.status;

import dev.himada.AdaptiveEngine;
import dev.himada.BackendStatus;
import dev.himada.api.DeviceException;
import dev.himada.cli.shell.EngineOptions;
import dev.himada.engine.EngineRuntime;
import dev.himada.engine.Internals;
import dev.himada.internal.UnavailableException;
import dev.himada.ops.device.DeviceBackend;
import dev.himada.tools.terminal.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Lists the GPUs, and says which one an engine would use. */
@Command(name = "devices", description = "Lists the GPUs that were found, and why the rest were not.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class DevicesCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Mixin
    private EngineOptions options;

    @Override
    public void run() {
        PrintWriter out = spec.commandLine().getOut();
        try (AdaptiveEngine engine = options.observer().persist(false).start()) {
            EngineRuntime core = Internals.of(engine);
            String chosen = engine.device().name();
            for (DeviceBackend backend : core.deviceBackends()) {
                describe(backend, engine.backends(), chosen).forEach(line -> out.println(Text.safe(line)));
            }
            out.println("In use: " + chosen
                    + core.accelerator()
                            .map(gpu -> ", at " + Info.heat(gpu).describe())
                            .orElse(""));
        }
    }

    private static List<String> describe(DeviceBackend backend, List<BackendStatus> statuses, String chosen) {
        List<String> lines = new ArrayList<>();
        try {
            for (DeviceBackend.Listing device : backend.list()) {
                String name = backend.name() + ":" + device.index();
                lines.add(name + "  " + device.description() + (name.equals(chosen) ? "  (in use)" : ""));
                if (!device.limitation().isEmpty()) {
                    lines.add("  " + device.limitation());
                }
            }
        } catch (UnavailableException e) {
            return List.of(backend.name() + "  none: " + e.getMessage() + " (" + e.remedy() + ")");
        } catch (DeviceException e) {
            lines.add(backend.name() + "  cannot be listed: " + e.getMessage());
        }
        statuses.stream()
                .filter(status -> status.name().equals(backend.name()))
                .map(status -> status.available()
                        ? "  started: " + status.detail()
                        : "  not started: " + status.detail() + " (" + status.remedy() + ")")
                .forEach(lines::add);
        return lines;
    }
}
