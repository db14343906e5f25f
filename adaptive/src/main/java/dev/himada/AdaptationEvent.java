package dev.himada;

import java.time.Instant;

/** A change of the variant that one bucket runs, as it is logged to {@code adapt.json}. Immutable. Only Himada implements this, and may add to it. */
public interface AdaptationEvent {
    /** Returns when the change was made. */
    Instant timestamp();

    /** Returns the family, such as {@code dot.f32}. */
    String family();

    /** Returns the bucket, such as {@code heap:2^10}. */
    String bucket();

    /** Returns the variant that ran before. */
    String kernelBefore();

    /** Returns the variant that runs now. After a first measurement it may be the same one. */
    String kernelAfter();

    /**
     * Returns the reason, which starts with its kind: {@code startup(}, {@code online(}, {@code thermal(}, {@code
     * cooled(} or {@code quarantine(}.
     */
    String reason();
}
