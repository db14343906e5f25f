package dev.himada.analysis.view;

import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.Section;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.stats.Series;
import dev.himada.analysis.stats.ShapeGroups;
import dev.himada.analysis.trace.Kernel;
import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.trace.TracedCall;
import java.util.List;
import java.util.stream.Stream;

/** The calls whose fixed cost outweighs their work. */
final class SmallCalls {
    /** A core moves or computes this much in about the 20 ns that dispatch and a downcall take. */
    private static final long TINY_WORK = 2048;

    /** About what it costs to queue a launch and time it. */
    private static final long LAUNCH_NANOS = 10_000;

    record Row(
            String kernel,
            String shape,
            long calls,
            double medianNanos,
            double totalNanos,
            double share,
            String advice) {}

    private SmallCalls() {}

    /** Returns whether a call is small. Its work decides, because tracing inflates the time of a short call. */
    static boolean tiny(Kernel kernel) {
        return kernel.bytes() > 0 && kernel.bytes() <= TINY_WORK && kernel.flops() <= TINY_WORK;
    }

    static ViewAnswer answer(Trace trace, Query query) {
        return ViewAnswer.of(Section.ranked("kernels", Row.class, rows(trace), Row::totalNanos))
                .noting(ShapeGroups.notes(candidates(trace)));
    }

    private static List<TracedCall> candidates(Trace trace) {
        return trace.calls().stream()
                .filter(call -> !call.onHost() || tiny(call.kernel()))
                .toList();
    }

    static Stream<Row> rows(Trace trace) {
        double total = trace.calls().stream().mapToDouble(TracedCall::cost).sum();
        return Series.of(candidates(trace)).stream()
                .filter(group ->
                        group.all().getFirst().onHost() || group.times().median() < LAUNCH_NANOS)
                .map(group -> new Row(
                        group.family(),
                        group.shape(),
                        group.calls.count(),
                        group.times().median(),
                        group.nanos(),
                        group.nanos() / total,
                        group.all().getFirst().onHost()
                                ? FusionRules.ofRun(group.typical().operation())
                                        .map(bulk -> "use " + bulk)
                                        .orElse("make fewer, larger calls")
                                : "use larger buffers, or the CPU"));
    }
}
