package dev.himada.internal.check;

/** The part that an input plays, which decides how a pattern fills it. */
public enum Role {
    /** The one operand of its call. */
    ONLY,
    FIRST,
    /** What the first is combined with. */
    SECOND,
    /** What is added to a product. */
    ADDEND
}
