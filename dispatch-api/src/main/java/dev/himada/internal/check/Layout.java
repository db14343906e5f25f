package dev.himada.internal.check;

/**
 * Where the elements of a matrix lie in its memory. A line is a contiguous run: a row, or a column if transposed.
 *
 * @param before the elements of padding before the first line
 * @param gap the elements of padding between lines
 * @param after the elements of padding after the last line
 */
record Layout(long rows, long cols, boolean transposed, int before, int gap, int after) {
    long lines() {
        return rows == 0 || cols == 0 ? 0 : transposed ? cols : rows;
    }

    long width() {
        return transposed ? rows : cols;
    }

    long pitch() {
        return width() + gap;
    }

    long rowStride() {
        return transposed ? 1 : pitch();
    }

    long colStride() {
        return transposed ? pitch() : 1;
    }

    long index(long row, long col) {
        return before + row * rowStride() + col * colStride();
    }

    /** Returns the size of the memory, in elements. */
    long length() {
        return before + Math.max(0, lines() * pitch() - gap) + after;
    }
}
