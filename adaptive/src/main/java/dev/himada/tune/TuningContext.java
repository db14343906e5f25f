package dev.himada.tune;

import dev.himada.AdaptationEvent;
import dev.himada.backend.Backends;
import dev.himada.dispatch.Router;
import dev.himada.internal.parallel.Workers;
import dev.himada.observe.EngineStats;
import dev.himada.observe.MetricsExporters;
import dev.himada.settings.Settings;
import dev.himada.thermal.Sensor;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The parts of an engine that its tuning thread works on.
 *
 * @param ownWorkers whether the pool has threads of its own, rather than a user's executor
 * @param sensor a sensor to read in place of the machine's
 */
public record TuningContext(
        Settings settings,
        Backends backends,
        Router router,
        Workers workers,
        boolean ownWorkers,
        EngineStats stats,
        MetricsExporters exporters,
        List<Consumer<? super AdaptationEvent>> listeners,
        @Nullable Sensor sensor) {}
