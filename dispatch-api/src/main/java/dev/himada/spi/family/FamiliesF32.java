package dev.himada.spi.family;

import dev.himada.spi.Element;
import dev.himada.spi.Family;
import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.kernel.Matmul;
import dev.himada.spi.kernel.Reduction;
import dev.himada.spi.kernel.Rowwise;
import dev.himada.spi.kernel.Search;
import java.util.List;

/** The f32 families. Every program's first call waits for this class, so it only makes a few small objects. */
public final class FamiliesF32 {
    public static final Family<Reduction<Object>> DOT = new ReductionFamily("dot", Reduction.Op.DOT, Element.F32);
    public static final Family<Reduction<Object>> SUM = new ReductionFamily("sum", Reduction.Op.SUM, Element.F32);
    public static final Family<Reduction<Object>> MIN = new ReductionFamily("min", Reduction.Op.MIN, Element.F32);
    public static final Family<Reduction<Object>> MAX = new ReductionFamily("max", Reduction.Op.MAX, Element.F32);
    public static final Family<Search<Object>> ARGMAX = new SearchFamily("argmax", Search.Op.ARGMAX, Element.F32);
    public static final Family<Elementwise<Object>> CLAMP =
            new ElementwiseFamily("clamp", Elementwise.Op.CLAMP, Element.F32);
    public static final Family<Rowwise<Object>> SOFTMAX = new RowwiseFamily("softmax", Rowwise.Op.SOFTMAX, Element.F32);
    public static final Family<Matmul<Object>> MATMUL = new MatmulFamily("matmul", Element.F32);

    private FamiliesF32() {}

    static List<Family<?>> core() {
        return List.of(DOT, SUM, MIN, MAX, ARGMAX, CLAMP, SOFTMAX, MATMUL);
    }

    static List<Family<?>> all() {
        return core();
    }
}
