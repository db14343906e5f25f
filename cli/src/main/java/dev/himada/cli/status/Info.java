package dev.himada.cli.status;

import dev.himada.BackendStatus;
import dev.himada.analysis.query.Roofline;
import dev.himada.cli.shell.EngineOptions;
import dev.himada.engine.EngineRuntime;
import dev.himada.engine.Thresholds;
import dev.himada.ops.Families;
import dev.himada.ops.device.Accelerator;
import dev.himada.thermal.Pressure;
import dev.himada.thermal.PressureEstimator;
import dev.himada.thermal.Sensor;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The facts that {@code himada info} prints. */
record Info(
        Map<String, String> machine,
        List<BackendStatus> backends,
        Map<String, Pressure> sensors,
        Roofline roofline,
        List<Thresholds.Step> thresholds,
        SavedProfile profile) {
    static Info gather(EngineOptions options) {
        // This comes first, so that no GPU is starting while it measures.
        Roofline roofline = Rooflines.measure(options);
        try (EngineRuntime core = options.observe()) {
            List<BackendStatus> backends = core.backends();
            SavedProfile profile = SavedProfile.of(core);
            Thresholds thresholds = new Thresholds(core, profile.entries());
            Set<String> known = new HashSet<>(core.settings().pins.keySet());
            profile.entries().forEach(entry -> known.add(entry.family()));
            List<Thresholds.Step> steps = Families.all().stream()
                    .filter(family -> Families.core().contains(family) || known.contains(family.name()))
                    .flatMap(family -> thresholds.of(family).stream())
                    .toList();
            return new Info(
                    new TreeMap<>(core.fingerprint().machine()), backends, sensors(core), roofline, steps, profile);
        }
    }

    private static Map<String, Pressure> sensors(EngineRuntime core) {
        Map<String, Pressure> sensors = new LinkedHashMap<>();
        sensors.put("cpu", core.readPressure());
        core.accelerator().ifPresent(gpu -> sensors.put(gpu.residence().name(), heat(gpu)));
        return sensors;
    }

    static Pressure heat(Accelerator gpu) {
        Accelerator.Heat heat = gpu.heat();
        return new PressureEstimator().judge(new Sensor.Reading(heat.celsius(), heat.limit(), heat.throttles()), 0);
    }
}
