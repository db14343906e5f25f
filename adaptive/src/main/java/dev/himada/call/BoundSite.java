package dev.himada.call;

import dev.himada.internal.Family;
import dev.himada.internal.Specializer;
import dev.himada.ops.reduce.Reduction;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The call site behind a bound handle. The JIT treats its target as a constant, and so inlines the kernel for a constant
 * length. When the bucket's choice changes, the target does, and the JVM compiles the callers again.
 */
public final class BoundSite {
    /**
     * Longer calls go through the dispatch table, which counts and times them at a cost that is negligible at that
     * length.
     */
    private static final int LONGEST_DIRECT = 2048;

    private static final MethodHandle REDUCE = reduce();

    public final int length;
    final Family<Reduction<Object>> family;
    private final MutableCallSite site;
    private final Reduction<Object> dispatching;
    private final AtomicReference<@Nullable Object> handle = new AtomicReference<>();
    private Object target;

    BoundSite(DispatchTable table, Family<Reduction<Object>> family, int length) {
        this.family = family;
        this.length = length;
        this.dispatching = (a, aOffset, b, bOffset, n) -> {
            var metered = table.selectOnArrays(family, length);
            long start = metered.begin();
            return metered.endVector(start, n, metered.kernel.reduce(a, aOffset, b, bOffset, n));
        };
        this.target = dispatching;
        this.site = new MutableCallSite(REDUCE.bindTo(dispatching));
    }

    private static MethodHandle reduce() {
        try {
            return MethodHandles.lookup()
                    .findVirtual(
                            Reduction.class,
                            "reduce",
                            MethodType.methodType(
                                    double.class, Object.class, long.class, Object.class, long.class, long.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot find the method of a reduction", e);
        }
    }

    /**
     * Points the site at the kernel itself, or at the dispatch table if calls must be timed or traced. The table's lock
     * must be held.
     */
    void follow(MeteredKernel<?> metered) {
        Object wanted = length > LONGEST_DIRECT || metered.watched() ? dispatching : metered.kernel;
        if (wanted != target) {
            target = wanted;
            site.setTarget(REDUCE.bindTo(wanted));
        }
    }

    /** Returns a handle with the parameters of {@link Reduction#reduce}. */
    public MethodHandle invoker() {
        return site.dynamicInvoker();
    }

    /** Returns this site's own copy of a template, in which the site is a constant. */
    public <H> H handle(MethodHandles.Lookup lookup, Class<? extends H> template, Class<H> type) {
        if (handle.get() == null) {
            handle.compareAndSet(null, Specializer.newCopy(lookup, template, this));
        }
        return type.cast(Objects.requireNonNull(handle.get()));
    }
}
