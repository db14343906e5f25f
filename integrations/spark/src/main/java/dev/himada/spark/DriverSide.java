package dev.himada.spark;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.jspecify.annotations.Nullable;

/** Logs the executors' events and keeps the latest. They are static, as a JVM has one SparkContext at a time. */
final class DriverSide implements DriverPlugin {
    private static final System.Logger LOGGER = System.getLogger("dev.himada.spark");
    private static final int KEPT = 1000;
    private static final Deque<ExecutorEvent> EVENTS = new ArrayDeque<>();

    static List<ExecutorEvent> events() {
        synchronized (EVENTS) {
            return List.copyOf(EVENTS);
        }
    }

    @Override
    public Map<String, String> init(SparkContext spark, PluginContext context) {
        // A misspelt setting fails here, once, and not in each executor that the cluster goes on to launch.
        var unused = EngineConf.builder(context.conf(), 1);
        synchronized (EVENTS) {
            EVENTS.clear();
        }
        return Map.of();
    }

    @Override
    public @Nullable Object receive(Object message) {
        ExecutorEvent event = EventMessage.decode((String[]) message);
        LOGGER.log(System.Logger.Level.INFO, event);
        synchronized (EVENTS) {
            if (EVENTS.size() == KEPT) {
                EVENTS.removeFirst();
            }
            EVENTS.addLast(event);
        }
        return null;
    }
}
