package dev.himada.spi.driver;

import dev.himada.spi.Element;
import dev.himada.spi.Variant;
import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.kernel.Matmul;
import dev.himada.spi.kernel.Reduction;
import dev.himada.spi.kernel.Rowwise;
import dev.himada.spi.kernel.Search;
import dev.himada.spi.leaf.Leaves;
import dev.himada.spi.leaf.Toolkit;
import java.util.List;
import java.util.function.Function;

/** Builds the variants of each kernel shape from the leaves of one instruction set. */
public final class Assembly {
    private final Toolkit toolkit;
    private final Element element;

    public Assembly(Toolkit toolkit, Element element) {
        this.toolkit = toolkit;
        this.element = element;
    }

    public List<Variant<Reduction<Object>>> reduction(Reduction.Op op) {
        return variants(leaves -> reduction(leaves, op));
    }

    public List<Variant<Search<Object>>> search(Search.Op op) {
        return variants(leaves -> new PiecewiseSearch<>(op, element, leaves.search(op)));
    }

    public List<Variant<Elementwise<Object>>> elementwise(Elementwise.Op op) {
        return variants(leaves -> elementwise(leaves, op));
    }

    public List<Variant<Rowwise<Object>>> rowwise(Rowwise.Op op) {
        return variants(leaves -> {
            Rowwise<Object> composed = new ComposedSoftmax<>(
                    reduction(leaves, Reduction.Op.MAX),
                    elementwise(leaves, Elementwise.Op.EXP_SHIFTED),
                    reduction(leaves, Reduction.Op.SUM),
                    elementwise(leaves, Elementwise.Op.SCALE));
            Rowwise<Object> fused = leaves.rowwise(op);
            return fused == null ? composed : new PiecewiseRows<>(fused, composed);
        });
    }

    public List<Variant<Matmul<Object>>> matmul() {
        return variants(leaves ->
                new BlockedMatmul<>(element, leaves.tiles(), toolkit.traits().vectorBits()));
    }

    private Reduction<Object> reduction(Leaves<Object> leaves, Reduction.Op op) {
        return new PiecewiseReduction<>(op, element, leaves.reduction(op));
    }

    private static Elementwise<Object> elementwise(Leaves<Object> leaves, Elementwise.Op op) {
        return new PiecewiseMap<>(leaves.elementwise(op));
    }

    @SuppressWarnings("unchecked") // Callers pass the base type that the storage kind stands for.
    private <K> List<Variant<K>> variants(Function<Leaves<Object>, K> build) {
        return List.of(new Variant<>(
                toolkit.name(),
                toolkit.traits(),
                storage -> build.apply((Leaves<Object>) toolkit.leaves(element, storage))));
    }
}
