package dev.himada.kernels.natives;

import dev.himada.internal.memory.Element;
import dev.himada.kernels.platform.InstructionSet;
import dev.himada.ops.base.KernelOperation;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.score.ScoreTiles;
import java.util.Locale;

/**
 * Finds the kernels of one instruction set and type in the library. A symbol's name says what it is: {@code
 * himada_dot_exact_avx2_f32} is the operation, the form if it is not the usual one, the set and the type. A set has just
 * the kernels whose symbols were built for it.
 */
record Symbols(Binary binary, InstructionSet set, Element element, Form form) {
    /** Which of a set's builds of a kernel is wanted. */
    enum Form {
        USUAL(""),
        /** Only a kernel whose bits would differ has an exact build. The others serve as they are. */
        EXACT("-exact"),
        /** For operands far beyond the caches. */
        STREAMING("-stream");

        /** Ends the names of variants. */
        final String suffix;

        Form(String suffix) {
            this.suffix = suffix;
        }
    }

    /** Returns the name of an operation's kernel. Some kernels serve several operations, and are told which. */
    static String name(KernelOperation<?> operation) {
        if (operation == Rowwise.Op.LAYER_NORM || operation == Rowwise.Op.RMS_NORM) {
            return "norm";
        }
        return operation instanceof ScoreTiles.Op ? "score" : operation.name().toLowerCase(Locale.ROOT);
    }

    boolean has(String name) {
        return binary.has(qualified(form == Form.STREAMING ? name + "_streaming" : name));
    }

    /** Returns the address of the best build of a kernel that the set {@linkplain #has has}. */
    long kernel(String name) {
        if (form == Form.STREAMING) {
            return binary.address(qualified(name + "_streaming"));
        } else if (form == Form.EXACT && binary.has(qualified(name + "_exact"))) {
            return binary.address(qualified(name + "_exact"));
        }
        for (String extension : set.extensions()) {
            if (binary.has(qualified(name + "_" + extension)) && binary.runs(extension)) {
                return binary.address(qualified(name + "_" + extension));
            }
        }
        return binary.address(qualified(name));
    }

    /** Returns the address of the kernel with just this name, whatever better builds of it there are. */
    long exactly(String name) {
        return binary.address(qualified(name));
    }

    int constant(String name) {
        return binary.constant(qualified(name));
    }

    private String qualified(String name) {
        return String.join("_", name, set.label(), element.label());
    }
}
