package dev.himada.internal.memory;

/**
 * How the elements of a type lie in memory: in blocks of a fixed size. A plain type has one element in a block. A
 * quantised one may have many, beside their scale.
 *
 * @param length the elements in a block
 * @param bytes the size of a block
 */
public record Packing(int length, int bytes) {
    /** Returns the size of the blocks that hold this many elements. */
    public long bytes(long count) {
        return Math.ceilDiv(count, length) * bytes;
    }
}
