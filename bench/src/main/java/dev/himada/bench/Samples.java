package dev.himada.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** The iterations of one benchmark over all its forks, or why it has none. */
final class Samples {
    private final List<Double> nanos = new ArrayList<>();
    private final List<Double> bytes = new ArrayList<>();
    private @Nullable String failure;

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
        return median(nanos);
    }

    /** Returns the median deviation of the times, as a fraction of their median. */
    OptionalDouble spread() {
        double middle = nanos().orElse(Double.NaN);
        return median(
                nanos.stream().map(time -> Math.abs(time - middle) / middle).toList());
    }

    /** Returns the median bytes that a call allocates, if they were measured. */
    OptionalDouble bytes() {
        return median(bytes);
    }

    private OptionalDouble median(List<Double> values) {
        if (failure != null || values.isEmpty()) {
            return OptionalDouble.empty();
        }
        List<Double> sorted = values.stream().sorted().toList();
        return OptionalDouble.of((sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2);
    }
}
