package dev.himada.ops.gemm;

import dev.himada.api.Storage;
import dev.himada.internal.Parameter;
import dev.himada.internal.Shape;
import dev.himada.internal.Variant;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.memory.Panels;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.VariantFactory;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Builds the forms of the matrix product for one instruction set. */
final class MatmulVariants {
    /** The least work for which threads are worth a race. A product takes less time for its work than any other family. */
    private static final double SHARING_WORK = 100_000;

    private final VariantFactory factory;
    private final Blocking usual;

    MatmulVariants(VariantFactory factory) {
        this.factory = factory;
        this.usual = Blocking.usual(factory.set().cacheBytes());
    }

    /** Returns the products of plain matrices. A set that can read b unpacked is raced in two more forms. */
    List<Variant<Matmul<Object>>> onMatrices() {
        List<Variant<Matmul<Object>>> variants = blockedForm("", Variant.ALWAYS, Variant.NEVER, false, usual);
        if (factory.widest() && readsUnpacked()) {
            Blocking deep = Blocking.deep(factory.set().cacheBytes());
            variants.addAll(factory.variants(
                    "-direct",
                    shape -> shape.m() <= 256 || shape.k() * shape.n() <= 1 << 17,
                    this::packingLoses,
                    SHARING_WORK,
                    List.of(),
                    ParallelMatmul.PARAMETERS,
                    (storage, pool, parameters) -> shared(direct(storage), false, pool, parameters)));
            variants.addAll(blockedForm(
                    "-deep",
                    shape -> shape.k() > usual.kc() && shape.m() > 16,
                    shape -> shape.k() >= 4L * usual.kc(),
                    false,
                    deep));
        }
        return variants;
    }

    /** Returns the products whose b is a {@link Memory} laid out by {@link Panels}. */
    List<Variant<Matmul<Object>>> onPanels() {
        return blockedForm("", Variant.ALWAYS, Variant.NEVER, true, usual);
    }

    /** Returns a product on one thread that packs b only where that is expected to pay. */
    Matmul<Object> byShape(Storage storage) {
        Matmul<Object> blocked = blocked(storage);
        if (!readsUnpacked()) {
            return blocked;
        }
        Matmul<Object> direct = direct(storage);
        return gemm -> (packingLoses(new Shape(gemm.m, gemm.k, gemm.n)) ? direct : blocked).multiply(gemm);
    }

    private boolean readsUnpacked() {
        return factory.has(Tiles.Direct.MATMUL_DIRECT) && factory.has(DenseProduct.Op.MATMUL_DENSE);
    }

    /** Returns the plain product on one thread. */
    Matmul<Object> blocked(Storage storage) {
        return blocked(storage, usual);
    }

    private Matmul<Object> blocked(Storage storage, Blocking blocking) {
        return new BlockedMatmul<>(
                factory.element(),
                factory.load(Tiles.Op.MATMUL, storage),
                factory.set().traits().vectorBits(),
                blocking);
    }

    private List<Variant<Matmul<Object>>> blockedForm(
            String suffix, Predicate<Shape> suits, Predicate<Shape> favoured, boolean prepacked, Blocking blocking) {
        return factory.variants(
                suffix,
                suits,
                favoured,
                SHARING_WORK,
                blocking.parameters(factory.set().traits().exact()),
                ParallelMatmul.PARAMETERS,
                (storage, pool, parameters) ->
                        shared(blocked(storage, Blocking.of(parameters)), prepacked, pool, parameters));
    }

    /**
     * Packing b does not pay if few rows use it, if it is one panel already, or if it stays in cache as it is. Rows that are a multiple
     * of 1 KB apart share too few of the cache's sets for that. Wider tiles read longer runs of each row, and so do without packing for longer.
     */
    private boolean packingLoses(Shape shape) {
        boolean spread = shape.k() <= 128 && shape.n() % 256 != 0;
        int few = factory.set().traits().vectorBits() < 512
                        || factory.element().bytes(shape.k() * shape.n()) > Blocking.CACHED_BYTES
                ? 8
                : 32;
        return shape.m() <= few || shape.n() <= 64 || shape.k() * shape.n() <= (spread ? 1 << 16 : 1 << 13);
    }

    private Matmul<Object> direct(Storage storage) {
        return new DirectMatmul<>(
                factory.element(),
                factory.load(DenseProduct.Op.MATMUL_DENSE, storage),
                factory.load(Tiles.Direct.MATMUL_DIRECT, storage),
                blocked(storage, usual),
                usual);
    }

    private Matmul<Object> shared(
            Matmul<Object> serial, boolean prepacked, Workers pool, Map<String, Parameter> parameters) {
        return pool.threads() == 1
                ? serial
                : new ParallelMatmul(factory.element(), serial, prepacked, pool, Blocking.COMMON_MR, 1, parameters);
    }
}
