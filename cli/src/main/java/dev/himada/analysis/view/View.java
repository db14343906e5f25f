package dev.himada.analysis.view;

import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.trace.KernelFilter;
import dev.himada.analysis.trace.Trace;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The questions that a trace can answer. */
public enum View {
    SUMMARY(Need.NOTHING, Summary::answer),
    TOP(Need.CALLS, Costs::top),
    BREAKDOWN(Need.CALLS, OperationTimes::breakdown, "[OPERATION]"),
    HOTPATH(Need.NOTHING, OperationTimes::hotpath, "[OPERATION]"),
    SOURCE(Need.CALLS, Costs::source),
    LAUNCHES(Need.CALLS, Costs::launches),
    ROOFLINE(Need.CALLS, Limits::roofline),
    BOUND(Need.CALLS, Limits::bound),
    BANDWIDTH(Need.NOTHING, Limits::bandwidth),
    OCCUPANCY(Need.NOTHING, Occupancy::answer),
    VARIANCE(Need.CALLS, Variability::variance),
    WARMUP(Need.CALLS, Variability::warmup),
    OUTLIERS(Need.CALLS, Outliers::answer),
    TUNING(Need.NOTHING, TuningTime::answer),
    SMALL(Need.CALLS, SmallCalls::answer),
    FUSE(Need.CALLS, Fusion::answer),
    IDLE_BETWEEN(Need.NOTHING, OperationTimes::idleBetween, "OPERATION", "OPERATION"),
    MEMORY(Need.NOTHING, DeviceMemory::answer),
    CONCURRENCY(Need.CALLS, Concurrency::answer),
    CRITICAL_PATH(Need.CALLS, CriticalPath::answer),
    HOTSPOT(Need.CALLS, TimeWindows::hotspot),
    TIMELINE(Need.CALLS, TimeWindows::timeline),
    COMPARE(Need.CALLS, Changes::compare, "KERNEL", "KERNEL"),
    REGRESSIONS(Need.CALLS, Changes::regressions, "BASELINE");

    static final String NO_CALLS =
            "The trace has no kernel calls. Record a program that makes some with 'himada record'.";

    private enum Need {
        NOTHING,
        CALLS
    }

    private final Need need;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a static method.
    private final BiFunction<Trace, Query, ViewAnswer> question;

    private final String usage;
    private final int most;
    private final int least;

    View(Need need, BiFunction<Trace, Query, ViewAnswer> question, String... names) {
        this.need = need;
        this.question = question;
        this.usage = String.join(" ", names);
        this.most = names.length;
        this.least = usage.startsWith("[") ? 0 : most;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Returns the view with this label, if it takes so many names after it. */
    public static View named(String label, int names) {
        View view = Stream.of(values())
                .filter(one -> one.label().equals(label))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException("there is no view '" + label + "': choose from "
                        + Stream.of(values()).map(View::label).collect(Collectors.joining(", "))));
        if (names < view.least || names > view.most) {
            throw new IllegalArgumentException(
                    view.most == 0
                            ? label + " takes no names: pick kernels with --kernel"
                            : "write it as " + label + " " + view.usage);
        }
        return view;
    }

    /** Applies a filter, and refuses one that picks nothing from a trace that has calls. */
    public static Trace narrowed(Trace trace, KernelFilter filter) {
        Trace narrowed = filter.words().isEmpty() ? trace : trace.only(filter);
        if (narrowed.calls().isEmpty()
                && narrowed.launches().isEmpty()
                && !trace.calls().isEmpty()) {
            throw new IllegalArgumentException("no kernel in the trace matches '" + String.join(",", filter.words())
                    + "': it has "
                    + some(trace.calls().stream().map(call -> call.kernel().family())));
        }
        return narrowed;
    }

    /** Lists a few distinct names, for a message. */
    static String some(Stream<String> names) {
        List<String> distinct = names.distinct().limit(21).sorted().toList();
        return String.join(", ", distinct) + (distinct.size() > 20 ? " and more" : "");
    }

    /**
     * Answers this question.
     *
     * @throws IllegalArgumentException if the query names a kernel or an operation that the trace lacks
     */
    public ViewAnswer answer(Trace trace, Query query) {
        Trace narrowed = narrowed(trace, query.kernels);
        // Three views get the whole trace and filter it themselves, since they must see which calls are adjacent or
        // follow a fallback.
        ViewAnswer answer = need == Need.CALLS && narrowed.calls().isEmpty()
                ? ViewAnswer.lacking(NO_CALLS)
                : question.apply(this == FUSE || this == TUNING || this == SUMMARY ? trace : narrowed, query);
        return answer.limited(query.limit).noting(trace.caveats());
    }
}
