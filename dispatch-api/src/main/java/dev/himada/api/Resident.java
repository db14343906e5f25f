package dev.himada.api;

/**
 * A row-major matrix in the memory of a {@link Device}. A vector is one row. Closing it returns the memory to a pool;
 * any later use throws {@link IllegalStateException}. Only Himada implements this interface, and may add to it.
 */
public interface Resident extends AutoCloseable {
    /** Returns the number of rows. */
    int rows();

    /** Returns the number of columns. */
    int cols();

    /** Returns the number of elements. */
    default long length() {
        return (long) rows() * cols();
    }

    /** Gives up the memory, once the operations that use it are done. Closing again does nothing. */
    @Override
    void close();
}
