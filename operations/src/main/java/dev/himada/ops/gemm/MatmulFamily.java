package dev.himada.ops.gemm;

import dev.himada.api.Activation;
import dev.himada.api.Storage;
import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.memory.Panels;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import java.util.List;
import java.util.function.Function;

/** The matrix product, with transposes, strides, scaling, a bias and an activation. */
public final class MatmulFamily extends BuiltInFamily<Matmul<Object>> {
    private final Activation usual;
    private final boolean packed;

    /**
     * Describes one use of the product.
     *
     * @param usual the activation that is timed, with a bias unless it is none
     * @param packed whether b is always {@link Panels}
     */
    public MatmulFamily(String operation, Activation usual, boolean packed, Element element) {
        super(operation, element, Sizing.PRODUCT);
        this.usual = usual;
        this.packed = packed;
    }

    @Override
    public double flops(Shape shape) {
        return 2 * shape.work();
    }

    @Override
    public double bytes(Shape shape) {
        double m = (double) shape.m();
        double k = (double) shape.k();
        double n = (double) shape.n();
        return (m * k + k * n + m * n) * element().bytes();
    }

    @Override
    public Trial<Matmul<Object>> trial(Shape shape, Scratch scratch) {
        return new MatmulTrial(element(), usual, packed, shape, scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return usual == Activation.NONE && !packed ? ProductShapes.products(depth) : ProductShapes.fewProducts(depth);
    }

    @Override
    public Enum<?> operation() {
        return packed ? Matmul.Op.PREPACKED : Matmul.Op.PRODUCT;
    }

    @Override
    protected boolean runsOn(VariantFactory factory) {
        return factory.has(Tiles.Op.MATMUL);
    }

    @Override
    protected List<Variant<Matmul<Object>>> variants(VariantFactory factory) {
        return packed ? new MatmulVariants(factory).onPanels() : new MatmulVariants(factory).onMatrices();
    }

    @Override
    protected void call(Matmul<Object> kernel, KnownAnswer known) {
        // The sides make whole and partial tiles on every instruction set.
        int m = 7;
        int k = 5;
        int n = 67;
        int width = Panels.width(element());
        Object a = known.base(known.input(m * k));
        // Any values are a packed matrix, so long as they fill whole panels. They are our own memory, as real weights
        // are, or this call would link a downcall that the program's first calls have no use for.
        Object b = packed
                ? Memory.ofOwn(known.offHeap(known.input(k * Math.ceilDiv(n, width) * width), element()).segment)
                : known.base(known.input(k * n));
        Object bias = known.base(known.input(n));
        Memory c = known.input(m * n);
        try (Gemm<Object> gemm = Gemm.borrow(m, k, n)) {
            gemm.a(a, 0, k, 1).c(known.base(c), 0, n).finished(bias, 0, usual);
            kernel.multiply(packed ? gemm.panels(b, 0, width, (long) k * width) : gemm.b(b, 0, n, 1));
        }
        known.add(c);
    }

    @Override
    public Matmul<Object> withFallback(Matmul<Object> gpu, Function<DeviceFailure, Matmul<Object>> cpu) {
        return gemm -> {
            try {
                gpu.multiply(gemm);
            } catch (DeviceFailure e) {
                cpu.apply(e).multiply(gemm.block(e.progress(), 0, 0, gemm.m, gemm.k, gemm.n));
            }
        };
    }

    /** Returns a product on one thread, for a driver whose products have all kinds of shapes. */
    public static Matmul<Object> serial(VariantFactory factory, Storage storage) {
        return new MatmulVariants(factory).byShape(storage);
    }
}
