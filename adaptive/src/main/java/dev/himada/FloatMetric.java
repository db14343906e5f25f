// Twins: f64
package dev.himada;

/**
 * A metric that is bound to one length of f32 vectors, from {@link AdaptiveEngine#bindFloats}. It is the cheapest way to
 * score one pair at a time, and any thread may use it.
 *
 * {@snippet :
 * FloatMetric dot = engine.bindFloats(Metric.DOT, 384);
 * float score = dot.score(query, row);
 * }
 *
 * <p>It runs the variant that the engine has chosen for that length, and follows when the choice changes. Its short calls are not
 * counted or timed unless a trace is being recorded. A loop is fastest if it only ever sees one or two handles.
 */
public abstract class FloatMetric {
    FloatMetric() {}

    /** Returns the length of the vectors. */
    public abstract int length();

    /**
     * Returns the score of two arrays.
     *
     * @throws IllegalArgumentException if an array has another length
     */
    public abstract float score(float[] a, float[] b);

    /**
     * Returns the score of the vectors that start at these offsets.
     *
     * @param a holds the first vector
     * @param aOffset the index at which the first vector starts
     * @param b holds the second vector
     * @param bOffset the index at which the second vector starts
     * @throws IndexOutOfBoundsException if a vector does not lie within its array
     */
    public abstract float score(float[] a, int aOffset, float[] b, int bOffset);
}
