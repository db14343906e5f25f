package dev.himada.bench.grid;

import dev.himada.bench.harness.FmaPeak;
import dev.himada.bench.harness.Samples;
import dev.himada.tools.workload.ElementType;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;

/** The samples of every entry in the grid, and of the FMA peak for each type that has a matrix product in it. */
public final class GridResults {
    private final Map<GridEntry, Samples> entries = new LinkedHashMap<>();
    private final Map<ElementType, Samples> peaks = new EnumMap<>(ElementType.class);

    public GridResults(List<GridEntry> chosen) {
        for (GridEntry entry : chosen) {
            entries.put(entry, new Samples());
            if (entry.cell().flops().isPresent()) {
                peaks.putIfAbsent(entry.cell().work().type(), new Samples());
            }
        }
    }

    public Map<GridEntry, Samples> entries() {
        return entries;
    }

    public Map<ElementType, Samples> peaks() {
        return peaks;
    }

    /** Returns how many times faster than its cell's plain loop an entry is. */
    public OptionalDouble speedUp(GridEntry entry) {
        OptionalDouble plain = entries.keySet().stream()
                .filter(other ->
                        other.kind() == ContenderKind.PLAIN && other.cell().equals(entry.cell()))
                .flatMapToDouble(other -> nanos(other).stream())
                .findFirst();
        return ratio(plain, nanos(entry));
    }

    public OptionalDouble gflops(GridEntry entry) {
        return ratio(entry.cell().flops(), nanos(entry));
    }

    public OptionalDouble peakGflops(ElementType type) {
        Samples peak = peaks.get(type);
        return peak == null
                ? OptionalDouble.empty()
                : ratio(OptionalDouble.of(FmaPeak.of(type).flopsPerCall()), peak.nanos());
    }

    /** Returns an entry's rate as a fraction of one core's peak. */
    public OptionalDouble shareOfPeak(GridEntry entry) {
        return ratio(gflops(entry), peakGflops(entry.cell().work().type()));
    }

    /** Returns a line for each benchmark that did not run. */
    public List<String> failures() {
        List<String> lines = new ArrayList<>();
        entries.forEach((entry, samples) -> samples.failure().ifPresent(why -> lines.add(entry + ": " + why)));
        peaks.forEach(
                (type, samples) -> samples.failure().ifPresent(why -> lines.add(type.label() + " FMA peak: " + why)));
        return lines;
    }

    private OptionalDouble nanos(GridEntry entry) {
        return Objects.requireNonNull(entries.get(entry)).nanos();
    }

    public static OptionalDouble ratio(OptionalDouble top, OptionalDouble bottom) {
        return top.isPresent() && bottom.isPresent()
                ? OptionalDouble.of(top.getAsDouble() / bottom.getAsDouble())
                : OptionalDouble.empty();
    }
}
