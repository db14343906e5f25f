package dev.himada.kernels.blas;

import dev.himada.internal.memory.Element;
import java.lang.foreign.ValueLayout;

/** The element types that CBLAS has routines for. */
public enum CblasType {
    F32(Element.F32, "s", ValueLayout.JAVA_FLOAT),
    F64(Element.F64, "d", ValueLayout.JAVA_DOUBLE);

    final Element element;

    /** The letter that starts the names of this type's routines, as in {@code sgemm}. */
    final String letter;

    @SuppressWarnings("ImmutableEnumChecker") // Layouts are immutable.
    final ValueLayout layout;

    CblasType(Element element, String letter, ValueLayout layout) {
        this.element = element;
        this.letter = letter;
        this.layout = layout;
    }
}
