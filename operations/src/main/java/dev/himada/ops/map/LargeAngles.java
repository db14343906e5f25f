package dev.himada.ops.map;

import dev.himada.internal.memory.Element;
import dev.himada.ops.reduce.Reduction;

/**
 * Completes a sine or a cosine. Reducing a huge angle takes hundreds of digits of π, so the microkernel passes such an angle
 * through. One sum of squares, or their peak, shows whether any did, and the JDK then computes those, with the same bits on every machine.
 */
record LargeAngles(MapOperation op, Element element, Elementwise<Object> microkernel, Reduction<Object> size)
        implements Elementwise<Object> {
    @Override
    public void map(
            Object a, long aOffset, Object b, long bOffset, Object out, long outOffset, long n, double p, double q) {
        microkernel.map(a, aOffset, b, bOffset, out, outOffset, n, p, q);
        if (size.reduce(out, outOffset, out, outOffset, n) <= 2.0 * n) {
            return;
        }
        for (long i = outOffset; i < outOffset + n; i++) {
            double x = element.get(out, i);
            if (Math.abs(x) > 1) {
                element.set(out, i, op.strictly(x));
            }
        }
    }
}
