package dev.himada.ops.base;

import java.util.Locale;

/**
 * Names what a microkernel computes. Each shape of operation lists its own in an enum.
 *
 * @param <K> the contract that the microkernel implements
 */
@SuppressWarnings("UnusedTypeParameter") // It gives the type of the kernel that is loaded for the operation.
public interface KernelOperation<K> {
    /** Returns the name of the enum constant. */
    String name();

    /** Returns the name as users write it, such as {@code squared-distance}. */
    default String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
