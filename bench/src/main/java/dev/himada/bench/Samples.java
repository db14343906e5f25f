package dev.himada.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** The iterations of one benchmark over all its forks, or why it has none. */
public final class Samples {
    private final List<Double> nanos = new ArrayList<>();
    private final List<Double> bytes = new ArrayList<>();
    private @Nullable String failure;

    Samples() {}

    void add(double nanosPerCall, OptionalDouble bytesPerCall) {
        nanos.add(nanosPerCall);
        bytesPerCall.ifPresent(bytes::add);
    }

    void fail(String reason) {
        failure = reason;
    }

    Optional<String> failure() {
        return Optional.ofNullable(failure);
    }

    List<Double> allNanos() {
        return List.copyOf(nanos);
    }

    /** Returns the median time of a call. */
    OptionalDouble nanos() {
        return medianIfMeasured(nanos);
    }

    /** Returns the median deviation of the times, as a fraction of their median. */
    OptionalDouble spread() {
        double middle = nanos().orElse(Double.NaN);
        return medianIfMeasured(
                nanos.stream().map(time -> Math.abs(time - middle) / middle).toList());
    }

    /** Returns the median bytes that a call allocates, if they were measured. */
    OptionalDouble bytes() {
        return medianIfMeasured(bytes);
    }

    private OptionalDouble medianIfMeasured(List<Double> values) {
        return failure != null || values.isEmpty() ? OptionalDouble.empty() : OptionalDouble.of(median(values));
    }

    /** Returns the median of one value or more. */
    public static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
}
