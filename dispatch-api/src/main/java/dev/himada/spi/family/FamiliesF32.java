package dev.himada.spi.family;

import dev.himada.api.Activation;
import dev.himada.api.Metric;
import dev.himada.spi.Element;
import dev.himada.spi.Family;
import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.kernel.Gemv;
import dev.himada.spi.kernel.Matmul;
import dev.himada.spi.kernel.Reduction;
import dev.himada.spi.kernel.RowSearch;
import dev.himada.spi.kernel.Rowwise;
import dev.himada.spi.kernel.Scorer;
import dev.himada.spi.kernel.Search;
import java.util.List;

/** The f32 families. Every program's first call waits for this class, so it only makes small objects. */
public final class FamiliesF32 {
    public static final Family<Reduction<Object>> DOT = new ReductionFamily("dot", Reduction.Op.DOT, Element.F32);
    public static final Family<Reduction<Object>> SUM = new ReductionFamily("sum", Reduction.Op.SUM, Element.F32);
    public static final Family<Reduction<Object>> MIN = new ReductionFamily("min", Reduction.Op.MIN, Element.F32);
    public static final Family<Reduction<Object>> MAX = new ReductionFamily("max", Reduction.Op.MAX, Element.F32);
    public static final Family<Reduction<Object>> SQUARED_DISTANCE =
            new ReductionFamily("squared-distance", Reduction.Op.SQUARED_DISTANCE, Element.F32);
    public static final Family<Reduction<Object>> COSINE = new CosineFamily(Element.F32);
    public static final Family<Reduction<Object>> NORM = new NormFamily(Element.F32);
    public static final Family<Search<Object>> ARGMAX = new SearchFamily("argmax", Search.Op.ARGMAX, Element.F32);
    public static final Family<Search<Object>> ARGMIN = new SearchFamily("argmin", Search.Op.ARGMIN, Element.F32);
    public static final Family<RowSearch<Object>> ARGMAX_ROWS = new RowSearchFamily(Element.F32);
    public static final Family<Elementwise<Object>> CLAMP =
            new ElementwiseFamily("clamp", Elementwise.Op.CLAMP, Element.F32);
    public static final Family<Elementwise<Object>> ADD = new ElementwiseFamily("add", Elementwise.Op.ADD, Element.F32);
    public static final Family<Elementwise<Object>> SUBTRACT =
            new ElementwiseFamily("subtract", Elementwise.Op.SUBTRACT, Element.F32);
    public static final Family<Elementwise<Object>> MULTIPLY =
            new ElementwiseFamily("multiply", Elementwise.Op.MULTIPLY, Element.F32);
    public static final Family<Elementwise<Object>> DIVIDE =
            new ElementwiseFamily("divide", Elementwise.Op.DIVIDE, Element.F32);
    public static final Family<Elementwise<Object>> AXPY =
            new ElementwiseFamily("axpy", Elementwise.Op.AXPY, Element.F32);
    public static final Family<Elementwise<Object>> SCALE =
            new ElementwiseFamily("scale", Elementwise.Op.SCALE, Element.F32);
    public static final Family<Elementwise<Object>> RELU =
            new ElementwiseFamily("relu", Elementwise.Op.RELU, Element.F32);
    public static final Family<Elementwise<Object>> ABS = new ElementwiseFamily("abs", Elementwise.Op.ABS, Element.F32);
    public static final Family<Elementwise<Object>> NEGATE =
            new ElementwiseFamily("negate", Elementwise.Op.NEGATE, Element.F32);
    public static final Family<Elementwise<Object>> SQRT =
            new ElementwiseFamily("sqrt", Elementwise.Op.SQRT, Element.F32);
    public static final Family<Elementwise<Object>> EXP = new ElementwiseFamily("exp", Elementwise.Op.EXP, Element.F32);
    public static final Family<Elementwise<Object>> SIGMOID =
            new ElementwiseFamily("sigmoid", Elementwise.Op.SIGMOID, Element.F32);
    public static final Family<Elementwise<Object>> TANH =
            new ElementwiseFamily("tanh", Elementwise.Op.TANH, Element.F32);
    public static final Family<Rowwise<Object>> SOFTMAX = new RowwiseFamily("softmax", Rowwise.Op.SOFTMAX, Element.F32);
    public static final Family<Rowwise<Object>> NORMALIZE =
            new RowwiseFamily("normalize", Rowwise.Op.NORMALIZE, Element.F32);
    public static final Family<Rowwise<Object>> LAYER_NORM =
            new RowwiseFamily("layer-norm", Rowwise.Op.LAYER_NORM, Element.F32);
    public static final Family<Rowwise<Object>> RMS_NORM =
            new RowwiseFamily("rms-norm", Rowwise.Op.RMS_NORM, Element.F32);
    public static final Family<Gemv<Object>> GEMV = new GemvFamily(Element.F32);
    public static final Family<Matmul<Object>> MATMUL = new MatmulFamily("matmul", Activation.NONE, false, Element.F32);
    public static final Family<Matmul<Object>> MATMUL_BIAS_RELU =
            new MatmulFamily("matmul-bias-relu", Activation.RELU, false, Element.F32);
    public static final Family<Matmul<Object>> MATMUL_BIAS_GELU =
            new MatmulFamily("matmul-bias-gelu", Activation.GELU, false, Element.F32);
    public static final Family<Matmul<Object>> MATMUL_BIAS_SILU =
            new MatmulFamily("matmul-bias-silu", Activation.SILU, false, Element.F32);
    public static final Family<Matmul<Object>> MATMUL_PACKED =
            new MatmulFamily("matmul-packed", Activation.NONE, true, Element.F32);
    public static final Family<Scorer> SCORE_DOT = new ScoreFamily("score-dot", Metric.DOT, false, Element.F32);
    public static final Family<Scorer> SCORE_COSINE =
            new ScoreFamily("score-cosine", Metric.COSINE, false, Element.F32);
    public static final Family<Scorer> SCORE_SQUARED_DISTANCE =
            new ScoreFamily("score-squared-distance", Metric.SQUARED_DISTANCE, false, Element.F32);
    public static final Family<Scorer> SCORE_DOT_I8 = new ScoreFamily("score-dot-i8", Metric.DOT, true, Element.F32);
    public static final Family<Scorer> SCORE_COSINE_I8 =
            new ScoreFamily("score-cosine-i8", Metric.COSINE, true, Element.F32);
    public static final Family<Scorer> SCORE_SQUARED_DISTANCE_I8 =
            new ScoreFamily("score-squared-distance-i8", Metric.SQUARED_DISTANCE, true, Element.F32);

    private FamiliesF32() {}

    /** Returns the family of a product with a bias and this activation. */
    public static Family<Matmul<Object>> matmul(Activation activation) {
        return switch (activation) {
            case NONE -> MATMUL;
            case RELU -> MATMUL_BIAS_RELU;
            case GELU -> MATMUL_BIAS_GELU;
            case SILU -> MATMUL_BIAS_SILU;
        };
    }

    /** Returns the family that scores rows by a metric. */
    public static Family<Scorer> score(Metric metric, boolean byteRows) {
        return switch (metric) {
            case DOT -> byteRows ? SCORE_DOT_I8 : SCORE_DOT;
            case COSINE -> byteRows ? SCORE_COSINE_I8 : SCORE_COSINE;
            case SQUARED_DISTANCE -> byteRows ? SCORE_SQUARED_DISTANCE_I8 : SCORE_SQUARED_DISTANCE;
        };
    }

    static List<Family<?>> core() {
        return List.of(DOT, SUM, MIN, MAX, ARGMAX, CLAMP, SOFTMAX, MATMUL);
    }

    static List<Family<?>> all() {
        return List.of(
                DOT,
                SUM,
                MIN,
                MAX,
                SQUARED_DISTANCE,
                COSINE,
                NORM,
                ARGMAX,
                ARGMIN,
                ARGMAX_ROWS,
                CLAMP,
                ADD,
                SUBTRACT,
                MULTIPLY,
                DIVIDE,
                AXPY,
                SCALE,
                RELU,
                ABS,
                NEGATE,
                SQRT,
                EXP,
                SIGMOID,
                TANH,
                SOFTMAX,
                NORMALIZE,
                LAYER_NORM,
                RMS_NORM,
                GEMV,
                MATMUL,
                MATMUL_BIAS_RELU,
                MATMUL_BIAS_GELU,
                MATMUL_BIAS_SILU,
                MATMUL_PACKED,
                SCORE_DOT,
                SCORE_COSINE,
                SCORE_SQUARED_DISTANCE,
                SCORE_DOT_I8,
                SCORE_COSINE_I8,
                SCORE_SQUARED_DISTANCE_I8);
    }
}
