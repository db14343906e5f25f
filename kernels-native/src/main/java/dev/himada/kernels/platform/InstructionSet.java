package dev.himada.kernels.platform;

import java.util.List;
import java.util.Locale;

/** The instruction sets that have kernels, narrowest first. A library holds those of one architecture. */
public enum InstructionSet {
    SSE(128),
    NEON(128, "dotprod"),
    AVX2(256),
    AVX512(512, "amx", "bf16dot", "vnni", "vpopcntdq");

    private final int vectorBits;

    @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
    private final List<String> extensions;

    InstructionSet(int vectorBits, String... extensions) {
        this.vectorBits = vectorBits;
        this.extensions = List.of(extensions);
    }

    public int vectorBits() {
        return vectorBits;
    }

    /**
     * Returns the optional CPU features, best first. A kernel that needs one, such as {@code dot_vnni}, ends in its name. So no
     * operation may be named with such an ending.
     */
    public List<String> extensions() {
        return extensions;
    }

    /** Returns the name in symbols and variants. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
