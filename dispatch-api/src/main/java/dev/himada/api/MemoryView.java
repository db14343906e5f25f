package dev.himada.api;

import dev.himada.internal.ViewAccess;
import dev.himada.internal.memory.Memory;

/** A vector or a matrix of any element type, over an array or a memory segment. Its subclasses have the methods. */
public sealed class MemoryView permits Floats, Doubles, Bytes, MatrixView {
    static {
        ViewAccess.install(new ViewFields());
    }

    final Memory memory;

    /** The number of elements from the first to the last, which for a matrix includes those between its rows. */
    final long length;

    /** The index of the first element. Only a row view changes it. */
    long offset;

    MemoryView(Memory memory, long offset, long length) {
        this.memory = memory;
        this.offset = offset;
        this.length = length;
    }
}
