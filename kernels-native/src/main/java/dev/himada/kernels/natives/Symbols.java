package dev.himada.kernels.natives;

import dev.himada.spi.Element;
import java.lang.foreign.MemorySegment;
import java.util.Locale;

/** Finds the kernels of one instruction set and type. Only those whose bits would differ have an exact build. */
record Symbols(Binary binary, InstructionSet set, Element element, boolean exact, boolean streaming) {
    Symbols(Binary binary, InstructionSet set, Element element, boolean exact) {
        this(binary, set, element, exact, false);
    }

    /** Returns the name of an operation's kernel. */
    static String name(Enum<?> op) {
        return op.name().toLowerCase(Locale.ROOT);
    }

    /** Returns a kernel that has one build. */
    MemorySegment kernel(String name) {
        return binary.address(qualified(name));
    }

    /** Returns a kernel that has a second form for operands far beyond the caches. */
    MemorySegment scan(String name) {
        return kernel(streaming ? name + "_streaming" : name);
    }

    /** Returns a sum, whose exact build has its own number of lanes. */
    MemorySegment sum(String name) {
        return exact ? kernel(name + "_exact") : scan(name);
    }

    /** Returns a kernel whose exact build differs only in fusing no multiply-add. */
    MemorySegment fusing(String name) {
        return kernel(exact && set.fuses() ? name + "_exact" : name);
    }

    /** Returns the fastest dot product of bytes that this processor can run. */
    MemorySegment byteDot() {
        boolean vnni = set == InstructionSet.AVX512 && binary.runs("mixed_dot_" + set.label());
        return kernel(vnni ? "mixed_dot" : "dot");
    }

    int constant(String name) {
        return binary.constant(qualified(name));
    }

    private String qualified(String name) {
        return String.join("_", name, set.label(), element.label());
    }
}
