package dev.himada.ops.gemm;

import dev.himada.api.Activation;
import dev.himada.api.Encoding;
import dev.himada.api.Storage;
import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.encoding.EncodedPanels;
import dev.himada.internal.encoding.RowReader;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.memory.RowFormat;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.EdgeShapes;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import java.util.List;
import java.util.Map;

/** The product of f32 activations and weights in one narrow encoding, with scaling, a bias and an activation. */
public final class EncodedMatmulFamily extends BuiltInFamily<Matmul<Object>> {

    private final Encoding encoding;

    public EncodedMatmulFamily(Encoding encoding) {
        super("matmul-" + RowFormat.of(encoding).label(), Element.F32, Sizing.PRODUCT);
        this.encoding = encoding;
    }

    @Override
    public EncodedTiles.Op operation() {
        return EncodedTiles.Op.values()[encoding.ordinal()];
    }

    @Override
    public double flops(Shape shape) {
        return 2 * shape.work();
    }

    @Override
    public double bytes(Shape shape) {
        return (double) shape.m() * (shape.k() + shape.n()) * Float.BYTES
                + (double) shape.k() * shape.n() * RowFormat.of(encoding).bytes(2) / 2;
    }

    @Override
    public Trial<Matmul<Object>> trial(Shape shape, Scratch scratch) {
        return new EncodedMatmulTrial(encoding, shape, scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        List<Shape> shapes = ProductShapes.fewProducts(depth);
        if (depth == Depth.FULL) {
            for (int k : EdgeShapes.around(32, 128)) {
                shapes.add(new Shape(1 + k % 5, k, 5));
            }
            shapes.addAll(List.of(
                    new Shape(33, 70, 130),
                    new Shape(48, 2, 17),
                    new Shape(2, 4131, 3),
                    new Shape(250, 3, 2),
                    new Shape(140, 520, 33)));
        }
        return shapes;
    }

    @Override
    protected boolean runsOn(VariantFactory factory) {
        return factory.has(Tiles.Op.MATMUL);
    }

    @Override
    protected List<Variant<Matmul<Object>>> variants(VariantFactory factory) {
        return factory.withExtensions(operation(), (source, storage, pool) -> {
            boolean arrays = storage == Storage.HEAP;
            Matmul<Object> decoding =
                    new DecodingMatmul(new MatmulVariants(factory).blocked(arrays ? storage : Storage.MIXED), arrays);
            EncodedTiles tiles = source.loadOptional(operation(), storage);
            Matmul<Object> serial = tiles == null ? decoding : new EncodedMatmul(tiles, decoding, source.set());
            return pool.threads() == 1
                    ? serial
                    : new ParallelMatmul(
                            Element.F32,
                            serial,
                            true,
                            pool,
                            tiles == null ? Blocking.COMMON_MR : tiles.rows(),
                            tiles == null ? 1 : tiles.speed(),
                            Map.of());
        });
    }

    @Override
    protected void call(Matmul<Object> kernel, KnownAnswer known) {
        int m = 7;
        int k = 37;
        int n = 19;
        EncodedPanels weights =
                EncodedPanels.pack(RowReader.of(Element.F32, known.input(n * k), 0, k, 1, k), k, n, encoding);
        Object a = known.base(known.input(m * k));
        Object bias = known.base(known.input(n));
        Memory c = known.input(m * n);
        try (Gemm<Object> gemm = Gemm.borrow(m, k, n)) {
            kernel.multiply(gemm.a(a, 0, k, 1)
                    .b(weights, 0, 0, 1)
                    .c(known.base(c), 0, n)
                    .finished(bias, 0, Activation.NONE));
        }
        known.add(c);
        weights.memory().free();
    }
}
