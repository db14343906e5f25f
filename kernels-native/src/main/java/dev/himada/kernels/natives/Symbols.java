package dev.himada.kernels.natives;

import dev.himada.spi.Element;
import java.lang.foreign.MemorySegment;
import java.util.Locale;

/** Finds the kernels of one instruction set and type. */
record Symbols(Binary binary, InstructionSet set, Element element) {
    /** Returns the kernel that is named after an operation. */
    MemorySegment kernel(Enum<?> op) {
        return kernel(op.name().toLowerCase(Locale.ROOT));
    }

    MemorySegment kernel(String name) {
        return binary.address(qualified(name));
    }

    int constant(String name) {
        return binary.constant(qualified(name));
    }

    private String qualified(String name) {
        return String.join("_", name, set.label(), element.label());
    }
}
