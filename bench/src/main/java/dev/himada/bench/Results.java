package dev.himada.bench;

import dev.himada.tools.workload.ElementType;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;

/** The samples of every entry, and of the FMA peak for each type that has a use for it. */
final class Results {
    private final Map<Entry, Samples> entries = new LinkedHashMap<>();
    private final Map<ElementType, Samples> peaks = new EnumMap<>(ElementType.class);

    Results(List<Entry> field) {
        for (Entry entry : field) {
            entries.put(entry, new Samples());
            if (entry.cell().flops().isPresent()) {
                peaks.putIfAbsent(entry.cell().work().type(), new Samples());
            }
        }
    }

    Map<Entry, Samples> entries() {
        return entries;
    }

    Map<ElementType, Samples> peaks() {
        return peaks;
    }

    /** Returns how many times faster than its cell's plain loop an entry is. */
    OptionalDouble speedUp(Entry entry) {
        OptionalDouble plain = entries.keySet().stream()
                .filter(other -> other.kind() == Contender.PLAIN && other.cell().equals(entry.cell()))
                .flatMapToDouble(other -> nanos(other).stream())
                .findFirst();
        return ratio(plain, nanos(entry));
    }

    OptionalDouble gflops(Entry entry) {
        return ratio(entry.cell().flops(), nanos(entry));
    }

    OptionalDouble peakGflops(ElementType type) {
        Samples peak = peaks.get(type);
        double flops = type == ElementType.F32 ? FmaPeakF32.FLOPS_PER_CALL : FmaPeakF64.FLOPS_PER_CALL;
        return peak == null ? OptionalDouble.empty() : ratio(OptionalDouble.of(flops), peak.nanos());
    }

    /** Returns an entry's rate as a fraction of one core's peak. */
    OptionalDouble shareOfPeak(Entry entry) {
        return ratio(gflops(entry), peakGflops(entry.cell().work().type()));
    }

    /** Returns a line for each benchmark that did not run. */
    List<String> failures() {
        List<String> lines = new ArrayList<>();
        entries.forEach((entry, samples) -> samples.failure().ifPresent(why -> lines.add(entry + ": " + why)));
        peaks.forEach(
                (type, samples) -> samples.failure().ifPresent(why -> lines.add(type.label() + " FMA peak: " + why)));
        return lines;
    }

    private OptionalDouble nanos(Entry entry) {
        return Objects.requireNonNull(entries.get(entry)).nanos();
    }

    static OptionalDouble ratio(OptionalDouble top, OptionalDouble bottom) {
        return top.isPresent() && bottom.isPresent()
                ? OptionalDouble.of(top.getAsDouble() / bottom.getAsDouble())
                : OptionalDouble.empty();
    }
}
