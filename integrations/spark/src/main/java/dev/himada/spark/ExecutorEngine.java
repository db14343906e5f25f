package dev.himada.spark;

import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * The one engine of this JVM, with as many threads as the smallest task that has used it had cores.
 *
 * <p>Only a task can tell what its resource profile grants, and an engine's threads are fixed, so a task may have to
 * replace the engine. After the first task the count only falls, or stages that alternate would keep restarting it.
 */
final class ExecutorEngine {
    private static IntFunction<EngineBuilder> builders = ExecutorEngine::withoutPlugin;
    private static @Nullable AdaptiveEngine engine;
    private static int engineCores = 1;
    private static int fewestTaskCores = Integer.MAX_VALUE;

    private ExecutorEngine() {}

    /** Starts the engine for the cores that tasks are expected to have. The function makes a builder for any count. */
    static synchronized void start(IntFunction<EngineBuilder> forCores, double expectedCpus) {
        stop();
        restart(forCores, cores(expectedCpus));
    }

    static synchronized AdaptiveEngine get() {
        int cores = engineCores;
        TaskContext task = TaskContext.get();
        if (task != null) {
            fewestTaskCores = Math.min(fewestTaskCores, cores(task.cpuAmount().doubleValue()));
            cores = fewestTaskCores;
        }
        return engine != null && cores == engineCores ? engine : restart(builders, cores);
    }

    static synchronized void stop() {
        close();
        builders = ExecutorEngine::withoutPlugin;
        engineCores = 1;
        fewestTaskCores = Integer.MAX_VALUE;
    }

    private static AdaptiveEngine restart(IntFunction<EngineBuilder> forCores, int cores) {
        close();
        engine = forCores.apply(cores).start();
        builders = forCores;
        engineCores = cores;
        return engine;
    }

    /** Tasks that still hold the engine are unharmed: its calls go on working. */
    private static void close() {
        if (engine != null) {
            engine.close();
            engine = null;
        }
    }

    private static EngineBuilder withoutPlugin(int cores) {
        TaskContext task = TaskContext.get();
        return AdaptiveEngine.builder()
                .threads(cores)
                .device(AssignedGpu.device(null, task == null ? Map.of() : task.resourcesJMap()));
    }

    /** Spark grants fractions of a core. */
    private static int cores(double cpus) {
        return Math.max(1, (int) cpus);
    }
}
