package dev.himada.spi.check;

import dev.himada.spi.Element;
import dev.himada.spi.Memory;
import dev.himada.spi.driver.Cells;
import java.lang.foreign.ValueLayout;

/** Reads and writes single elements of any base, bytes included. */
final class Elements {
    private Elements() {}

    static double get(Element element, Object base, long index) {
        if (element != Element.I8) {
            return Cells.get(element, base, index);
        }
        return base instanceof byte[] bytes
                ? bytes[(int) index]
                : ((Memory) base).segment.get(ValueLayout.JAVA_BYTE, index);
    }

    static void set(Element element, Object base, long index, double value) {
        if (element != Element.I8) {
            Cells.set(element, base, index, value);
        } else if (base instanceof byte[] bytes) {
            bytes[(int) index] = (byte) value;
        } else {
            ((Memory) base).segment.set(ValueLayout.JAVA_BYTE, index, (byte) value);
        }
    }
}
