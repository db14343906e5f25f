package dev.himada.spi.driver;

import dev.himada.spi.Element;
import dev.himada.spi.Memory;
import dev.himada.spi.leaf.AccessF32Mixed;
import dev.himada.spi.leaf.AccessF64Mixed;

/** Reads and writes single elements of any base, for code that is not generated for each type and storage. */
public final class Cells {
    private Cells() {}

    public static double get(Element element, Object base, long index) {
        if (base instanceof Memory memory) {
            return element == Element.F32 ? AccessF32Mixed.get(memory, index) : AccessF64Mixed.get(memory, index);
        }
        return base instanceof float[] floats ? floats[(int) index] : ((double[]) base)[(int) index];
    }

    public static void set(Element element, Object base, long index, double value) {
        if (base instanceof float[] floats) {
            floats[(int) index] = (float) value;
        } else if (base instanceof double[] doubles) {
            doubles[(int) index] = value;
        } else if (element == Element.F32) {
            AccessF32Mixed.set((Memory) base, index, (float) value);
        } else {
            AccessF64Mixed.set((Memory) base, index, value);
        }
    }
}
