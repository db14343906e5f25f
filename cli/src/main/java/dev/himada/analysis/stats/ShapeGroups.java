package dev.himada.analysis.stats;

import dev.himada.analysis.trace.Kernel;
import dev.himada.analysis.trace.TracedCall;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Decides which calls share a row: those of one shape, or those of one bucket in a family that has many shapes. */
public final class ShapeGroups {
    /** A family with more shapes than this is grouped by bucket. */
    private static final int MOST_SHAPES = 8;

    private final Map<Kernel, String> buckets = new HashMap<>();

    private ShapeGroups(List<TracedCall> calls, Function<Kernel, String> family) {
        calls.stream()
                .filter(TracedCall::onHost)
                .map(TracedCall::kernel)
                .distinct()
                .collect(Collectors.groupingBy(family))
                .values()
                .forEach(this::add);
    }

    public static ShapeGroups byFamily(List<TracedCall> calls) {
        return new ShapeGroups(calls, Kernel::family);
    }

    /** Groups the calls of all families in the same way, so that two families can be compared. */
    public static ShapeGroups acrossFamilies(List<TracedCall> calls) {
        return new ShapeGroups(calls, kernel -> "");
    }

    private void add(List<Kernel> kernels) {
        if (kernels.stream().map(Kernel::shape).distinct().count() <= MOST_SHAPES) {
            return;
        }
        boolean named = kernels.stream().allMatch(Kernel::hasBucket);
        // Two traces or two families may put one shape in different buckets, and its calls must stay together.
        Map<List<String>, String> ofShape = new HashMap<>();
        for (Kernel kernel : kernels) {
            buckets.put(
                    kernel,
                    ofShape.computeIfAbsent(
                            List.of(kernel.shape(), kernel.storage()),
                            key -> named ? kernel.bucket() : powerOfTwo(kernel)));
        }
    }

    /** Where a trace names no buckets, each doubling of the work is a group. */
    private static String powerOfTwo(Kernel kernel) {
        return "2^" + (Math.getExponent(Math.nextDown(ShapeRange.work(kernel.shape()))) + 1);
    }

    public boolean byBucket(Kernel kernel) {
        return buckets.containsKey(kernel);
    }

    /** Returns the call's work, with the bucket in place of the shape if its family is grouped by bucket. */
    public Kernel.Work key(TracedCall call) {
        Kernel kernel = call.kernel();
        String bucket = buckets.get(kernel);
        return bucket == null ? kernel.work() : new Kernel.Work(kernel.family(), bucket, kernel.storage());
    }

    /** Returns what a reader must know about the rows of these calls, which is nothing if each has one shape. */
    public static List<String> notes(List<TracedCall> calls) {
        return byFamily(calls).notes();
    }

    public List<String> notes() {
        return buckets.isEmpty()
                ? List.of()
                : List.of("A family with more than " + MOST_SHAPES + " shapes has a row for each bucket."
                        + " Where a row has a range of shapes, the time of a call is scaled to the row's median work.");
    }
}
