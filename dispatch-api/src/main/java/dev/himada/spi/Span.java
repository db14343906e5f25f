package dev.himada.spi;

import dev.himada.spi.memory.Memory;

/** The state of every view, kept out of the public API. {@link Spans} reads it. */
public abstract class Span {
    final Memory memory;
    final long length;

    /** The index of the first element. Only a row view changes it. */
    long offset;

    protected Span(Memory memory, long offset, long length) {
        this.memory = memory;
        this.offset = offset;
        this.length = length;
    }
}
