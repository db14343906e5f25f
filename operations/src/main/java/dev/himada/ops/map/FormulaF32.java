// Twins: f64
package dev.himada.ops.map;

/** An operation's formula as an object. {@code FormulaTableF32} has one for each {@link MapOperation}. */
public interface FormulaF32 {
    /** Returns the result for the elements x and y, and the call's scalars p and q. */
    float apply(float x, float y, float p, float q);
}
