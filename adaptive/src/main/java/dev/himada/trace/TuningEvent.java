package dev.himada.trace;

import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.policy.Timing;
import java.util.Map;
import java.util.TreeMap;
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

    /** Begins the event of a race. */
    public static TuningEvent begin(Family<?> family, String bucket, Shape shape, boolean live) {
        TuningEvent event = new TuningEvent();
        event.family = family.name();
        event.bucket = bucket;
        event.shape = family.sizing().describe(shape);
        event.flops = (long) family.flops(shape);
        event.bytes = (long) family.bytes(shape);
        event.live = live;
        event.begin();
        return event;
    }

    /** Adds what the race found. */
    public void found(Map<String, Timing> results, boolean scaled) {
        extrapolated = scaled;
        timings = new TreeMap<>(results)
                .entrySet().stream()
                        .map(one -> one.getKey() + "=" + (float) one.getValue().nanos())
                        .collect(Collectors.joining(","));
    }
}
