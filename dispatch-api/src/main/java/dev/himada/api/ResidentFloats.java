// Twins: f64
package dev.himada.api;

/** A buffer of {@code float} values on a {@link Device}. */
public interface ResidentFloats extends Resident {
    /**
     * Returns a view of a block of this buffer, which is usable until that is closed. Formulas, attention and copies work on a slice where it
     * lies, and so does everything if it is the buffer's first rows. Other operations copy it first.
     *
     * @param row its first row
     * @param col its first column
     * @param rows its number of rows
     * @param cols its number of columns
     */
    ResidentFloats slice(int row, int col, int rows, int cols);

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
