package dev.himada.spark;

import dev.himada.AdaptiveEngine;
import java.util.List;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;

/**
 * Starts an engine with each executor, applies {@code spark.himada.*} to it, sends its events to the driver and closes
 * it at shutdown. Set {@code spark.plugins=dev.himada.spark.HimadaPlugin}.
 */
public final class HimadaPlugin implements SparkPlugin {
    /** Spark calls this. */
    public HimadaPlugin() {}

    /**
     * Returns this executor's engine, for your own functions. It uses no more threads than the calling task has cores,
     * so ask for it in each task, and do not close it. Without the plugin, the first call starts it.
     */
    public static AdaptiveEngine engine() {
        return ExecutorEngine.get();
    }

    /**
     * Returns, on the driver, the latest thousand events of all executors in order of arrival. They are kept until the
     * plugin starts with another {@code SparkContext}.
     */
    public static List<ExecutorEvent> events() {
        return DriverSide.events();
    }

    @Override
    public DriverPlugin driverPlugin() {
        return new DriverSide();
    }

    @Override
    public ExecutorPlugin executorPlugin() {
        return new ExecutorSide();
    }
}
