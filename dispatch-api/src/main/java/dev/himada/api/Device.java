package dev.himada.api;

/**
 * Where resident buffers live and their operations run: a GPU if the engine has one, else the CPU, with the same code.
 *
 * <p>A device is thread-safe. Its operations take effect in the order of their calls, but on a GPU they may return
 * before they are done, so a {@link DeviceException} can come from a later one. Once its engine is closed they throw
 * {@link IllegalStateException}. Only Himada implements this interface, and may add to it.
 */
public interface Device extends FloatDevice, DoubleDevice {
    /** Returns {@code cpu}, or a back end and an index, such as {@code cuda:0}. */
    String name();

    /** Waits until every operation so far is done. */
    void synchronize();

    /** Returns an empty batch of matrix products, to be run here. */
    MatmulBatch batch();
}
