package dev.himada.kernels.natives;

import java.util.Locale;

/** The instruction sets that the library has kernels for, narrowest first. */
enum InstructionSet {
    SSE(128),
    AVX2(256),
    AVX512(512);

    private final int vectorBits;

    InstructionSet(int vectorBits) {
        this.vectorBits = vectorBits;
    }

    int vectorBits() {
        return vectorBits;
    }

    /** Returns the name in symbols and variants. */
    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
