package dev.himada.analysis.view;

import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.Section;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.trace.GpuActivity;
import dev.himada.analysis.trace.Trace;
import dev.himada.internal.device.DeviceObserver;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How full a GPU's launches could keep it, and which resource stops them. */
final class Occupancy {
    /** NVIDIA's units hand out registers in eights to a thread. */
    private static final int REGISTER_STEP = 8;

    record Row(
            String kernel,
            String routine,
            long launches,
            long totalNanos,
            long groups,
            int threads,
            int registers,
            int sharedBytes,
            double occupancyShare,
            String limitedBy) {}

    private record Key(String family, DeviceObserver.Launch config) {}

    private record Cap(String resource, double groups) {}

    private Occupancy() {}

    static ViewAnswer answer(Trace trace, Query query) {
        if (trace.launches().isEmpty()) {
            return ViewAnswer.lacking(
                    "The trace has no GPU launches. Record a program that uses one: see 'himada devices'.");
        }
        Stream<Row> rows = trace.launches().stream()
                .collect(Collectors.groupingBy(
                        launch -> new Key(launch.family(), launch.config()),
                        LinkedHashMap::new,
                        Collectors.summarizingLong(GpuActivity.Launch::wall)))
                .entrySet()
                .stream()
                .map(one -> row(
                        one.getKey(), one.getValue().getCount(), one.getValue().getSum()));
        return ViewAnswer.of(Section.ranked("launches", Row.class, rows, Row::totalNanos))
                .noting(
                        "Occupancy is the share of the device's threads that a launch can hold. OpenCL and cuBLAS do not say enough to tell.");
    }

    private static Row row(Key key, long launches, long nanos) {
        DeviceObserver.Launch asked = key.config;
        DeviceObserver.Capacity unit = asked.capacity();
        Cap cap = new Cap("unknown", Double.NaN);
        if (asked.threadsPerGroup() > 0 && unit.threads() > 0) {
            int registers = Math.ceilDiv(asked.registers(), REGISTER_STEP) * REGISTER_STEP * asked.threadsPerGroup();
            cap = Stream.of(
                            cap("threads", unit.threads(), asked.threadsPerGroup()),
                            cap("groups", unit.groups(), 1),
                            cap("registers", unit.registers(), registers),
                            cap("shared memory", unit.localBytes(), asked.localBytes()),
                            new Cap("grid size", (double) asked.groups() / unit.units()))
                    .min(Comparator.comparingDouble(Cap::groups))
                    .orElseThrow();
        }
        return new Row(
                key.family,
                asked.kernel(),
                launches,
                nanos,
                asked.groups(),
                asked.threadsPerGroup(),
                asked.registers(),
                asked.localBytes(),
                cap.groups * asked.threadsPerGroup() / unit.threads(),
                cap.resource);
    }

    private static Cap cap(String resource, int held, int eachGroup) {
        return new Cap(resource, held > 0 && eachGroup > 0 ? Math.floorDiv(held, eachGroup) : Double.POSITIVE_INFINITY);
    }
}
