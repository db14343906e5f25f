package dev.himada.policy;

import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.Parameter;
import dev.himada.internal.Shape;
import dev.himada.internal.Traits;
import dev.himada.internal.Variant;

/**
 * Predicts a call's time from a variant's traits and the call's shape. It is only good to a factor of about two, which
 * is enough to rank Himada's own variants and to tell what a race would cost.
 */
public final class CostModel {
    /** The additions that one lane of a register does in a nanosecond: in a matrix product, and in any other kernel. */
    private static final double PRODUCT_ADDITIONS = 9;

    private static final double OTHER_ADDITIONS = 8;

    /** What a core with the widest registers moves in a nanosecond: within its own cache, and beyond it. */
    private static final double CACHED_BYTES = 160;

    private static final double FAR_BYTES = 40;
    private static final double CACHE_BYTES = 1 << 20;
    private static final int WIDEST_BITS = 512;

    private static final double CALL_NANOS = 15;

    /** The JIT's code for the Vector API takes about this many times as long as the C compiler's. */
    private static final double VECTOR_API = 1.3;

    /** The time of a special form at a shape that it favours, over that of the plain kernel. */
    private static final double FAVOURED = 0.9;

    /** What it costs to share a call out and wait for its last part, and what each thread adds to that. */
    private static final double SHARING_NANOS = 900;

    private static final double WORKER_NANOS = 120;

    /** What a downcall loses when threads share an arena, whose reference count they all write. A race cannot see it. */
    private static final double CONTENTION_NANOS = 60;

    /** The handicap of a threaded variant. A race keeps the workers awake, while a program's brief calls often find them asleep. */
    private static final double WAKING_NANOS = 200;

    private CostModel() {}

    /** Returns the predicted time of one call of a variant of Himada's own. */
    public static double nanos(Family<?> family, Variant<?> variant, Shape shape) {
        return variant.traits().inlined()
                ? CALL_NANOS
                : nanos(family, variant.traits(), shape) * (variant.favoured().test(shape) ? FAVOURED : 1);
    }

    /** Returns the predicted time of one call in plain Java. */
    public static double plainNanos(Family<?> family, Shape shape) {
        return nanos(family, new Traits(Traits.Code.JAVA, family.vectorisedByJit() ? WIDEST_BITS : 0, 1, false), shape);
    }

    private static double nanos(Family<?> family, Traits traits, Shape shape) {
        double lanes =
                Math.max(1, traits.vectorBits() / Byte.SIZE / family.element().bytes()) * traits.speedup();
        double bytes = family.bytes(shape) / traits.threads();
        double cached = CACHED_BYTES * Math.sqrt((double) Math.max(Integer.SIZE, traits.vectorBits()) / WIDEST_BITS);
        // A call with three or more sides multiplies matrices, and so uses each value that it loads many times.
        double nanos = family.additions(shape)
                        / traits.threads()
                        / lanes
                        / (family.sizing().dimensions() >= 3 ? PRODUCT_ADDITIONS : OTHER_ADDITIONS)
                + bytes / cached
                + Math.max(0, bytes - CACHE_BYTES) / FAR_BYTES;
        if (traits.code() == Traits.Code.VECTOR_API) {
            nanos *= VECTOR_API;
        }
        return CALL_NANOS + nanos + (traits.threads() > 1 ? SHARING_NANOS + WORKER_NANOS * traits.threads() : 0);
    }

    /** Returns a variant on the number of threads that is predicted to be best, if it has that parameter and suits the shape. */
    public static <K> Variant<K> withBestThreads(Family<K> family, Variant<K> variant, Shape shape) {
        Variant<K> best = variant;
        if (variant.traits().threads() > 2
                && !variant.parameters().isEmpty()
                && variant.suits().test(shape)) {
            for (String count : variant.parameters().getFirst().values()) {
                Variant<K> other = variant.at(Parameter.THREADS, count);
                best = other != null && nanos(family, other, shape) < nanos(family, best, shape) ? other : best;
            }
        }
        return best;
    }

    /** Corrects a variant's time for what a race cannot see: contention on a shared arena, and waking the workers. */
    public static double weigh(double nanos, Variant<?> variant, Storage storage) {
        boolean contended = variant.traits().code() == Traits.Code.NATIVE
                && (storage == Storage.SHARED || storage == Storage.MAPPED);
        return nanos + (contended ? CONTENTION_NANOS : 0) + (variant.traits().threads() > 1 ? WAKING_NANOS : 0);
    }
}
