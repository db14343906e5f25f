package dev.himada.internal.waiting;

/**
 * The padding that comes before a subclass's one busy field, so that the field shares no cache line with other objects.
 * Such fields are changed through field updaters, which give the JIT a fifth as much code as atomic arrays do.
 */
@SuppressWarnings("unused") // They only take up room. The int fills the gap after the object's header.
public abstract class Padded {
    private int gap;
    private long p0;
    private long p1;
    private long p2;
    private long p3;
    private long p4;
    private long p5;
    private long p6;

    protected Padded() {}
}
