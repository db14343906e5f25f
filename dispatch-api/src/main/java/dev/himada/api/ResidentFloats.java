// Twins: f64
package dev.himada.api;

/** A buffer of {@code float} values on a {@link Device}. */
public interface ResidentFloats extends Resident {
    /** Replaces every element, row by row. */
    void write(Floats from);

    /** Copies every element out, row by row, once the operations so far are done. */
    void download(Floats to);

    /** Returns every element, row by row, once the operations so far are done. */
    default float[] toArray() {
        if (length() > Integer.MAX_VALUE - 8) {
            throw new IllegalStateException(length() + " elements do not fit an array: download them to a segment");
        }
        float[] values = new float[(int) length()];
        download(Floats.of(values));
        return values;
    }
}
