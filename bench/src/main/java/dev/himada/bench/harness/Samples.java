package dev.himada.bench.harness;

import dev.himada.internal.Median;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The iterations of one benchmark over all its forks, or why it has none. */
public final class Samples {
    private final List<Double> nanos = new ArrayList<>();
    private final List<Double> bytes = new ArrayList<>();
    private @Nullable String failure;

    public void add(double nanosPerCall, OptionalDouble bytesPerCall) {
        nanos.add(nanosPerCall);
        bytesPerCall.ifPresent(bytes::add);
    }

    public void fail(String reason) {
        failure = reason;
    }

    public Optional<String> failure() {
        return Optional.ofNullable(failure);
    }

    public List<Double> allNanos() {
        return List.copyOf(nanos);
    }

    /** Returns the median time of a call. */
    public OptionalDouble nanos() {
        return ifMeasured(nanos, Median::of);
    }

    /** Returns the median deviation of the times, as a fraction of their median. */
    public OptionalDouble spread() {
        return ifMeasured(nanos, Median::relativeDeviation);
    }

    /** Returns the median bytes that a call allocates, if they were measured. */
    public OptionalDouble bytes() {
        return ifMeasured(bytes, Median::of);
    }

    private OptionalDouble ifMeasured(List<Double> values, ToDoubleFunction<List<Double>> statistic) {
        return failure != null || values.isEmpty()
                ? OptionalDouble.empty()
                : OptionalDouble.of(statistic.applyAsDouble(values));
    }
}
