package dev.himada.ops.topk;

import dev.himada.api.Storage;
import dev.himada.internal.Shape;
import dev.himada.internal.Traits;
import dev.himada.internal.Variant;
import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.score.ScoreKernel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes the variants of a search that differ in their {@link Screen}. All of one instruction set have its exact scores. */
public final class ScreenVariants {
    /** Puts the exact scores of an instruction set behind some bounds. */
    public interface Pipelines {
        ScoreKernel build(Storage storage, Bounds.@Nullable Source bounds, Workers pool);
    }

    /** A smaller search gains less from a narrow product than it pays for more survivors. */
    private static final double LEAST_NARROW_WORK = 1 << 21;

    private ScreenVariants() {}

    /** Returns whether a screen in the queries' own type is used at a shape. */
    public static boolean screens(Shape shape) {
        return ScreenSource.appliesTo(Screen.Op.SCREEN, false, shape);
    }

    /** Returns the variants whose screen is in the queries' own type. If the set has none, they score every row. */
    public static List<Variant<ScoreKernel>> wide(
            VariantFactory factory,
            String form,
            Predicate<Shape> suits,
            Predicate<Shape> favoured,
            Pipelines pipelines) {
        List<Variant<ScoreKernel>> variants = factory.variants(
                form,
                suits,
                favoured,
                VariantFactory.SHARING_WORK,
                (storage, pool) -> pipelines.build(storage, wide(factory, storage), pool));
        if (factory.has(Screen.Op.SCREEN)) {
            variants.replaceAll(one -> one.with(
                    one.traits().withBounds(Byte.SIZE * factory.element().bytes())));
        }
        return variants;
    }

    private static Bounds.@Nullable Source wide(VariantFactory factory, Storage storage) {
        Screen screen = factory.loadOptional(Screen.Op.SCREEN, storage);
        return screen == null ? null : new ScreenSource(Screen.Op.SCREEN, screen, null);
    }

    /**
     * Returns the variants with a narrow screen: those of the set's extensions, or else its own.
     *
     * @param prefiltered whether the corpus has a prefilter in int8
     */
    public static List<Variant<ScoreKernel>> narrow(VariantFactory factory, boolean prefiltered, Pipelines pipelines) {
        List<Variant<ScoreKernel>> variants = new ArrayList<>();
        for (Screen.Op op : List.of(Screen.Op.SCREEN_INT8, Screen.Op.SCREEN_BF16)) {
            boolean coded = prefiltered && op == Screen.Op.SCREEN_INT8;
            for (IsaKernels set : factory.set().bestWith(op)) {
                int bits = Float.SIZE / op.packing;
                int speedup = set.speedup(op) * factory.element().bytes() / Float.BYTES;
                for (Variant<ScoreKernel> one : factory.on(set)
                        .<ScoreKernel>variants(
                                op == Screen.Op.SCREEN_INT8 ? "-int8" : "-bf16",
                                shape -> shape.work() >= LEAST_NARROW_WORK
                                        && shape.m() > 1
                                        && ScreenSource.appliesTo(op, true, shape),
                                shape -> coded,
                                0,
                                (storage, pool) -> {
                                    Screen screen = (Screen) set.load(op, Element.F32, Element.F32, storage);
                                    return pipelines.build(
                                            storage, new ScreenSource(op, screen, wide(factory, storage)), pool);
                                })) {
                    Traits traits = one.traits().withSpeedup(speedup).withBounds(bits);
                    variants.add(one.with(traits));
                }
            }
        }
        return variants;
    }
}
