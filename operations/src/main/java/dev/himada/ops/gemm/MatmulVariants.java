package dev.himada.ops.gemm;

import dev.himada.api.Storage;
import dev.himada.internal.Shape;
import dev.himada.internal.Variant;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.memory.Panels;
import dev.himada.ops.base.VariantFactory;
import java.util.List;
import java.util.function.Function;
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
        List<Variant<Matmul<Object>>> variants =
                form("", Variant.ALWAYS, Variant.NEVER, false, storage -> blocked(storage, usual));
        if (factory.widest() && factory.has(Tiles.Direct.MATMUL_DIRECT) && factory.has(DenseProduct.Op.MATMUL_DENSE)) {
            Blocking deep = Blocking.deep(factory.set().cacheBytes());
            variants.addAll(form(
                    "-direct",
                    shape -> shape.m() <= 256 || shape.k() * shape.n() <= 1 << 17,
                    // Packing b does not pay if few rows use it, or if it fits the first-level cache as it is.
                    shape -> shape.m() <= 8 || shape.k() * shape.n() <= 1 << 13,
                    false,
                    storage -> new DirectMatmul<>(
                            factory.element(),
                            factory.load(DenseProduct.Op.MATMUL_DENSE, storage),
                            factory.load(Tiles.Direct.MATMUL_DIRECT, storage),
                            blocked(storage, usual),
                            usual)));
            variants.addAll(form(
                    "-deep",
                    shape -> shape.k() > usual.kc() && shape.m() > 16,
                    shape -> shape.k() >= 4L * usual.kc(),
                    false,
                    storage -> blocked(storage, deep)));
        }
        return variants;
    }

    /** Returns the products whose b is a {@link Memory} laid out by {@link Panels}. */
    List<Variant<Matmul<Object>>> onPanels() {
        return form("", Variant.ALWAYS, Variant.NEVER, true, storage -> blocked(storage, usual));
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

    private List<Variant<Matmul<Object>>> form(
            String suffix,
            Predicate<Shape> suits,
            Predicate<Shape> favoured,
            boolean prepacked,
            Function<Storage, Matmul<Object>> serial) {
        return factory.variants(
                suffix,
                suits,
                favoured,
                SHARING_WORK,
                (storage, pool) -> pool.threads() == 1
                        ? serial.apply(storage)
                        : new ParallelMatmul(
                                factory.element(), serial.apply(storage), prepacked, pool, Blocking.COMMON_MR, 1));
    }
}
