package dev.himada.ops.language;

/** What a node or a step does, if that is not a {@code MapOperation}. A condition is 1 or 0, and any number but 0 counts as true. */
public enum Operator {
    CONSTANT,
    NAME,
    /** The value x as it is read back from an assigned name. If that is bound to an array, x has been spread over all of it. */
    ASSIGNED,
    COPY,
    LESS,
    LESS_OR_EQUAL,
    EQUAL,
    NOT_EQUAL,
    /** y where x is true, and z elsewhere. */
    WHERE,
    REMAINDER,
    /** x + y·z. Here and in the next two, the product is rounded first. */
    PLUS_PRODUCT,
    /** x − y·z. */
    MINUS_PRODUCT,
    /** y·z − x. */
    PRODUCT_MINUS,
    SUM,
    MEAN,
    MIN,
    MAX,
    /** The sum of a condition, which is not rounded to the formula's type. */
    COUNT;

    public static boolean isReduction(Enum<?> op) {
        return op == SUM || op == MEAN || op == MIN || op == MAX || op == COUNT;
    }
}
