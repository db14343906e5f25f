package dev.himada.dispatch;

import dev.himada.call.MeteredKernel;

/**
 * What a bucket runs, and why.
 *
 * @param awaits what keeps the bucket from the variant that it should run; if anything does, this one is a fallback
 */
public record Choice<K>(Candidate<K> candidate, MeteredKernel<K> metered, String reason, Awaits awaits) {
    /** What a bucket on a fallback variant is waiting for. */
    public enum Awaits {
        NOTHING,

        /** The primary back end, which a caller can open. */
        PRIMARY_BACKEND,

        CPU_BACKEND,
        DEVICE,

        /** A long check or a warm-up, which only the tuning thread makes. */
        PREPARATION
    }
}
