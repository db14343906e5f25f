package dev.himada.kernels.gpu.offload;

import dev.himada.api.Encoding;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.stream.GpuContext;
import dev.himada.kernels.gpu.stream.GpuKernels;
import dev.himada.kernels.gpu.stream.GpuStream;
import dev.himada.kernels.gpu.stream.ProductScreen;
import dev.himada.kernels.gpu.stream.SplitProduct;
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.gemv.Gemv;
import dev.himada.ops.score.ScoreTrial;
import dev.himada.ops.topk.ScoreFamily;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways in which a device can compute a family. Each is a variant of ordinary calls, and is raced on resident buffers too. */
enum GpuForm {
    /** A top-k whose screen multiplies codes in f16. */
    CODED("-f16"),
    /** A {@link SplitProduct}. */
    SPLIT("-split"),
    USUAL(""),
    UNSCREENED("-unscreened");

    /** With fewer queries, reading the rows takes longer than scoring them all. */
    static final int SCREENED_QUERIES = 8;

    /** A smaller product is over before the kernels around a split one have been launched. */
    private static final double SPLIT_WORK = 1 << 30;

    private static final int SPLIT_SIDE = 128;

    /** The same for the elements of a search's rows. */
    private static final int CODED_ELEMENTS = 1 << 22;

    private final String suffix;

    GpuForm(String suffix) {
        this.suffix = suffix;
    }

    /** Returns the forms of a family on a device, the usual one first. */
    static List<GpuForm> of(GpuContext gpu, Family<?> family) {
        boolean f32 = family.element() == Element.F32;
        if (family instanceof ScoreFamily scores && !scores.hasByteRows()) {
            return f32 && gpu.tensorCores(Encoding.F16) != null
                    ? List.of(USUAL, UNSCREENED, CODED)
                    : List.of(USUAL, UNSCREENED);
        }
        return f32 && SupportedFamilies.operation(family) == Matmul.Op.PRODUCT && gpu.tensorCores(Encoding.BF16) != null
                ? List.of(USUAL, SPLIT)
                : List.of(USUAL);
    }

    /** Returns the form that a variant's name ends with. */
    static GpuForm named(@Nullable String variant) {
        return Stream.of(CODED, SPLIT, UNSCREENED)
                .filter(form -> variant != null && variant.endsWith(form.suffix))
                .findAny()
                .orElse(USUAL);
    }

    String variant(GpuContext gpu, Family<?> family) {
        Enum<?> operation = SupportedFamilies.operation(family);
        boolean product = operation == Matmul.Op.PRODUCT || operation == Gemv.Op.GEMV;
        return gpu.driver.hardware().backend()
                + gpu.driver
                        .blas()
                        .filter(unused -> product)
                        .map(blas -> "-" + blas.name())
                        .orElse("")
                + suffix;
    }

    /** Returns whether it differs from the usual form at a shape, and may win there. */
    boolean suits(Shape shape, boolean keepsCodes) {
        boolean manyQueries = shape.m() >= SCREENED_QUERIES;
        return switch (this) {
            case USUAL -> true;
            case SPLIT -> shape.work() >= SPLIT_WORK && Math.min(shape.m(), shape.n()) >= SPLIT_SIDE;
            case UNSCREENED -> manyQueries && screens(shape);
            case CODED -> (manyQueries || keepsCodes) && shape.k() * shape.n() >= CODED_ELEMENTS && screens(shape);
        };
    }

    private static boolean screens(Shape shape) {
        return ProductScreen.applies(shape.k(), shape.n(), ScoreTrial.usualK(shape));
    }

    void matmul(GpuStream stream, Gemm<Long> product) {
        if (this == SPLIT) {
            SplitProduct.matmul(stream, product);
        } else {
            GpuKernels.matmul(stream, product);
        }
    }
}
