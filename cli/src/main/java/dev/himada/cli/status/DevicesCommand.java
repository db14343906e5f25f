package dev.himada.cli.status;

import dev.himada.BackendStatus;
import dev.himada.api.DeviceException;
import dev.himada.cli.shell.EngineOptions;
import dev.himada.cli.shell.Subcommand;
import dev.himada.engine.EngineRuntime;
import dev.himada.internal.UnavailableException;
import dev.himada.ops.device.DeviceBackend;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Lists the GPUs, and says which one an engine would use. */
@Command(name = "devices", description = "Lists the GPUs that were found, and why the rest were not.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class DevicesCommand extends Subcommand implements Runnable {

    @Mixin
    private EngineOptions options;

    @Override
    public void run() {

        try (EngineRuntime core = options.observe()) {
            String chosen = core.device().name();
            for (DeviceBackend backend : core.deviceBackends()) {
                describe(backend, core.backends(), chosen).forEach(this::say);
            }
            out().println("In use: " + chosen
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
