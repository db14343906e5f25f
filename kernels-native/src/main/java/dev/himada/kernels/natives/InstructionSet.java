package dev.himada.kernels.natives;

import java.util.Locale;

/** The instruction sets that have kernels, narrowest first. A library holds those of one architecture. */
enum InstructionSet {
    SSE(128, false),
    NEON(128, true),
    AVX2(256, true),
    AVX512(512, true);

    private final int vectorBits;
    private final boolean fuses;

    InstructionSet(int vectorBits, boolean fuses) {
        this.fuses = fuses;
        this.vectorBits = vectorBits;
    }

    int vectorBits() {
        return vectorBits;
    }

    /** Returns whether it has fused multiply-adds. */
    boolean fuses() {
        return fuses;
    }

    /** Returns the name in symbols and variants. */
    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
