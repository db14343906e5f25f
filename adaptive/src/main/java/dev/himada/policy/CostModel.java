package dev.himada.policy;

import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.Traits;
import dev.himada.internal.Variant;

/**
 * Predicts a call's time from a variant's traits and the call's shape. It is only good to a factor of about two, which
 * is enough to rank Himada's own variants and to tell what a race would cost.
 */
public final class CostModel {
    /** What one lane of a register does in a nanosecond: in a matrix product, and in any other kernel. */
    private static final double PRODUCT_FLOPS = 6;

    private static final double OTHER_FLOPS = 0.5;

    /** What a core moves in a nanosecond, for each 32 bits of its registers. */
    private static final double BYTES = 2.5;

    private static final double CALL_NANOS = 15;

    /** The JIT's code for the Vector API takes about this many times as long as the C compiler's. */
    private static final double VECTOR_API = 1.3;

    /** The time of a special form at a shape that it favours, over that of the plain kernel. */
    private static final double FAVOURED = 0.9;

    /** What it costs to share a call out and wait for its last part, and to wake each worker. */
    private static final double SHARING_NANOS = 8000;

    private static final double WORKER_NANOS = 1000;

    /** What a downcall loses when threads share an arena, whose reference count they all write. A race cannot see it. */
    private static final double CONTENTION_NANOS = 60;

    /**
     * The handicap of a threaded variant. A race keeps the workers awake, while a program's calls must often wake them.
     */
    private static final double WAKING_NANOS = 1000;

    private CostModel() {}

    /** Returns the predicted time of one call of a variant of Himada's own. */
    public static double nanos(Family<?> family, Variant<?> variant, Shape shape) {
        if (variant.traits().inlined()) {
            return CALL_NANOS;
        }
        Traits traits = variant.traits();
        double lanes =
                Math.max(1, traits.vectorBits() / Byte.SIZE / family.element().bytes()) * traits.speedup();
        // A call with three or more sides multiplies matrices, and so uses each value that it loads many times.
        double nanos = family.flops(shape) / lanes / (family.sizing().dimensions() >= 3 ? PRODUCT_FLOPS : OTHER_FLOPS)
                + family.bytes(shape) / Math.max(1, traits.vectorBits() / Integer.SIZE) / BYTES;
        if (traits.code() == Traits.Code.VECTOR_API) {
            nanos *= VECTOR_API;
        }
        if (traits.threads() > 1) {
            nanos = nanos / traits.threads() + SHARING_NANOS + WORKER_NANOS * traits.threads();
        }
        return (CALL_NANOS + nanos) * (variant.favoured().test(shape) ? FAVOURED : 1);
    }

    /** Corrects a variant's time for what a race cannot see: contention on a shared arena, and waking the workers. */
    public static double weigh(double nanos, Variant<?> variant, Storage storage) {
        boolean contended = variant.traits().code() == Traits.Code.NATIVE
                && (storage == Storage.SHARED || storage == Storage.MAPPED);
        return nanos + (contended ? CONTENTION_NANOS : 0) + (variant.traits().threads() > 1 ? WAKING_NANOS : 0);
    }
}
