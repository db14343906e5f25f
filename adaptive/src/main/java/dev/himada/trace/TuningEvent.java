package dev.himada.trace;

import dev.himada.race.Tuner;
import dev.himada.spi.Family;
import dev.himada.spi.Shape;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** One race. */
@Name("dev.himada.Tuning")
@Label("Tuning")
public final class TuningEvent extends HimadaEvent {
    @Label("Family")
    public String family = "";

    @Label("Bucket")
    public String bucket = "";

    @Label("Shape")
    public String shape = "";

    @Label("Flops")
    public long flops;

    @Label("Bytes")
    @DataAmount
    public long bytes;

    @Label("Timings")
    @Description("Each variant's nanoseconds for a call, as variant=nanos, separated by commas")
    public String timings = "";

    @Label("Extrapolated")
    public boolean extrapolated;

    @Label("Live")
    @Description("Whether the variants took turns on the program's own calls. The event then only marks the end")
    public boolean live;

    /** Runs a race, and records it. */
    public static Tuner.Result around(Family<?> family, String bucket, Shape shape, Supplier<Tuner.Result> race) {
        TuningEvent event = new TuningEvent();
        event.family = family.name();
        event.bucket = bucket;
        event.shape = family.sizing().describe(shape);
        event.flops = (long) family.flops(shape);
        event.bytes = (long) family.bytes(shape);
        event.begin();
        try {
            Tuner.Result result = race.get();
            event.extrapolated = result.extrapolated();
            event.timings = new TreeMap<>(result.timings())
                    .entrySet().stream()
                            .map(one ->
                                    one.getKey() + "=" + (float) one.getValue().nanos())
                            .collect(Collectors.joining(","));
            return result;
        } finally {
            event.commit();
        }
    }
}
