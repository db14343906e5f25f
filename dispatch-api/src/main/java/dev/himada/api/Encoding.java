package dev.himada.api;

/**
 * A narrow form of f32 values, for a corpus or for weights. Nothing is ever narrowed unless one of these is asked for. A corpus may
 * be {@linkplain FloatCorpus#encode centred} before its rows are rounded to integers or bits.
 */
public enum Encoding {
    /** IEEE half precision: 11 significant bits, and magnitudes up to 65,504. */
    F16,
    /** The upper half of a float: 8 significant bits, and nearly the range of a float. */
    BF16,
    /** Integers from −127 to 127, times a scale that maps the greatest magnitude of a row or a block to 127. */
    INT8,
    /** Integers from −7 to 7, times a scale that maps the greatest magnitude of a row or a block to 7. */
    INT4,
    /** One bit, which is set if the value is positive. It stands for plus or minus the mean magnitude of its row. */
    BINARY
}
