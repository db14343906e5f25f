package dev.himada.ops.language;

/** How much of a formula's shape a value covers, as a set of bits. That of an expression is the union of its operands'. */
public final class Extent {
    public static final int UNBOUND = -1;
    public static final int NUMBER = 0;

    /** Set for any array. One that lacks either of the next two bits is broadcast along that side. */
    public static final int ARRAY = 1;

    public static final int ALL_ROWS = 2;
    public static final int ALL_COLUMNS = 4;
    public static final int WHOLE = ARRAY | ALL_ROWS | ALL_COLUMNS;

    private Extent() {}
}
