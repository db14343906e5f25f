// Twins: f64
package dev.himada;

import dev.himada.call.BoundSite;
import dev.himada.internal.Arguments;
import dev.himada.internal.Specializer;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Objects;

/** The template of bound handles. Each has its own {@linkplain Specializer copy}, in which its site and length are constants. */
final class BoundMetricF32 extends FloatMetric {
    private static final BoundSite SITE = Specializer.operation(MethodHandles.lookup(), BoundSite.class);
    private static final MethodHandle KERNEL = SITE.invoker();
    private static final int LENGTH = SITE.length;

    @Override
    public int length() {
        return LENGTH;
    }

    @Override
    public float score(float[] a, float[] b) {
        Arguments.sameLength("a", a.length, "the handle", LENGTH);
        Arguments.sameLength("b", b.length, "the handle", LENGTH);
        return call(a, 0, b, 0);
    }

    @Override
    public float score(float[] a, int aOffset, float[] b, int bOffset) {
        return call(
                a,
                Objects.checkFromIndexSize(aOffset, LENGTH, a.length),
                b,
                Objects.checkFromIndexSize(bOffset, LENGTH, b.length));
    }

    private static float call(Object a, long aOffset, Object b, long bOffset) {
        try {
            return (float) (double) KERNEL.invokeExact(a, aOffset, b, bOffset, (long) LENGTH);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new UndeclaredThrowableException(e);
        }
    }
}
