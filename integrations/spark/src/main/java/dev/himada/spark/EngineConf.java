package dev.himada.spark;

import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import dev.himada.ThermalPolicy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import org.apache.spark.SparkConf;

/** Passes {@code spark.himada.*} to an engine's builder. Sizes and times are written as elsewhere in Spark. */
final class EngineConf {
    private static final String PREFIX = "spark.himada.";

    private EngineConf() {}

    static EngineBuilder builder(SparkConf conf, int cores) {
        EngineBuilder builder = AdaptiveEngine.builder().threads(cores);
        for (var setting : conf.getAllWithPrefix(PREFIX)) {
            String key = PREFIX + setting._1();
            try {
                apply(builder, conf, key, cores);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(key + " cannot be '" + setting._2() + "': " + e.getMessage(), e);
            }
        }
        return builder;
    }

    private static void apply(EngineBuilder builder, SparkConf conf, String key, int cores) {
        String text = conf.get(key).strip();
        switch (key.substring(PREFIX.length())) {
            case "home" -> builder.home(Path.of(text));
            case "backends" -> builder.backends(text);
            case "blas" -> builder.blas(text);
            case "device" -> builder.device(text);
            case "device.memory" -> builder.deviceMemory(conf.getSizeAsBytes(key));
            case "cublas" -> builder.cublas(text);
            case "pin" -> pin(builder, text);
            case "threads" -> builder.threads(Math.min(cores, Integer.parseInt(text)));
            case "deterministic" -> builder.deterministic(conf.getBoolean(key, false));
            case "interval" -> builder.interval(Duration.ofMillis(conf.getTimeAsMs(key)));
            case "scratch" -> builder.scratchBytes(conf.getSizeAsBytes(key));
            case "budget" -> builder.budget(Double.parseDouble(text));
            case "startup.budget" -> builder.startupBudget(Duration.ofMillis(conf.getTimeAsMs(key)));
            case "startup.wait" -> builder.awaitStartup(conf.getBoolean(key, false));
            case "mapped.native" -> builder.nativeOnMapped(conf.getBoolean(key, false));
            case "persist" -> builder.persist(conf.getBoolean(key, false));
            case "log.archives" -> builder.logArchives(Integer.parseInt(text));
            case "telemetry.out" -> builder.telemetryOut(Path.of(text));
            case "jmx" -> builder.jmx(conf.getBoolean(key, false));
            case "profile" -> builder.profile(Path.of(text));
            case "frozen" -> builder.frozen(conf.getBoolean(key, false));
            case "thermal.policy" -> builder.thermalPolicy(ThermalPolicy.valueOf(text.toUpperCase(Locale.ROOT)));
            case "thermal.limit" -> builder.thermalLimit(Integer.parseInt(text));
            case "thermal.slowdown" -> builder.maxSlowdown(Double.parseDouble(text));
            case "drift.threshold" -> builder.driftThreshold(Double.parseDouble(text));
            case "drift.samples" -> builder.driftSamples(Integer.parseInt(text));
            case "drift.observations" -> builder.driftObservations(Integer.parseInt(text));
            default -> throw new IllegalArgumentException("Himada has no such setting");
        }
    }

    private static void pin(EngineBuilder builder, String pins) {
        for (String pin : pins.split(",", -1)) {
            String[] sides = pin.split("=", -1);
            if (sides.length != 2) {
                throw new IllegalArgumentException("it must be a comma-separated list of FAMILY=VARIANT");
            }
            builder.pin(sides[0], sides[1]);
        }
    }
}
