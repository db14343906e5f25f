package dev.himada.api;

/**
 * Where the operands of a call live. Each kind is tuned apart, because the same code runs at different speeds on each.
 * When several kinds fit a call, the last one listed applies.
 */
public enum Storage {
    /** Every operand is a Java array, or a view of one. */
    HEAP,
    /** Every operand is native memory. */
    OFF_HEAP,
    /** Some operands are on the heap and some are not. */
    MIXED,
    /** An operand belongs to an {@code Arena.ofShared()}. */
    SHARED,
    /** An operand is a memory-mapped file, or the segment of a direct NIO buffer, which may be one. */
    MAPPED
}
