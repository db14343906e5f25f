package dev.himada.api;

/** How a query is compared with a row. */
public enum Metric {
    /** The dot product. Greater is better. */
    DOT,
    /** The cosine of the angle, which is NaN for a zero vector. Greater is better. */
    COSINE,
    /** The squared Euclidean distance. Smaller is better. */
    SQUARED_DISTANCE
}
