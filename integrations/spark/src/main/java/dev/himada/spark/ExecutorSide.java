package dev.himada.spark;

import dev.himada.AdaptationEvent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;

/** Ties the engine to the life of an executor. It starts before any task, so that it tunes on idle cores. */
final class ExecutorSide implements ExecutorPlugin {
    @Override
    public void init(PluginContext context, Map<String, String> fromDriver) {
        String device = AssignedGpu.device(context.conf().get("spark.himada.device", null), context.resources());
        ExecutorEngine.start(
                cores -> EngineConf.builder(context.conf(), cores)
                        .device(device)
                        .listener(event -> send(context, event)),
                context.conf().getDouble("spark.task.cpus", 1));
    }

    @Override
    public void shutdown() {
        ExecutorEngine.stop();
    }

    private static void send(PluginContext context, AdaptationEvent event) {
        try {
            context.send(EventMessage.encode(context.executorID(), event));
        } catch (IOException e) {
            throw new UncheckedIOException("could not send an event to the driver", e);
        }
    }
}
