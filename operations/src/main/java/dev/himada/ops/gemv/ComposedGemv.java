package dev.himada.ops.gemv;

import dev.himada.internal.memory.Element;
import dev.himada.ops.reduce.Reduction;

/** Multiplies a matrix of any size by a vector, with a dot product for each row. */
record ComposedGemv(Element element, Reduction<Object> dot) implements Gemv<Object> {
    @Override
    public void multiply(
            int rows,
            int cols,
            Object a,
            long aOffset,
            long aRow,
            Object x,
            long xOffset,
            Object y,
            long yOffset,
            double alpha,
            double beta) {
        for (int row = 0; row < rows; row++) {
            double value = cols == 0 ? 0 : element.round(alpha * dot.reduce(a, aOffset + row * aRow, x, xOffset, cols));
            element.set(
                    y, yOffset + row, beta == 0 ? value : value + element.round(beta * element.get(y, yOffset + row)));
        }
    }
}
