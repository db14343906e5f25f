package dev.himada.analysis.query;

import dev.himada.analysis.trace.KernelFilter;
import dev.himada.analysis.trace.Trace;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The choices that a user has in a view. Each starts at its default. */
public final class Query {
    public KernelFilter kernels = KernelFilter.ALL;
    public int limit = 20;

    /** The operations or kernels that follow the view's name. */
    public List<String> names = List.of();

    public boolean byOperation;

    /** The width of the busiest window, or 0 for a hundredth of the trace. */
    public long windowNanos;

    public @Nullable Trace baseline;

    /** A regression must be slower by both this fraction and this time. */
    public double slowerBy = 0.1;

    public double slowerByNanos = 50;

    /** Supplies the roofline of the machine that made the trace. It is asked only if needed, since it may measure. */
    public Supplier<Optional<Roofline>> roofline = Optional::empty;
}
