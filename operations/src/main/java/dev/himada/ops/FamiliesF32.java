// Twins: f64
package dev.himada.ops;

import dev.himada.api.Activation;
import dev.himada.api.Metric;
import dev.himada.internal.Family;
import dev.himada.internal.memory.Element;
import dev.himada.ops.attention.Attention;
import dev.himada.ops.attention.AttentionFamily;
import dev.himada.ops.formula.FormulaFamily;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.gemm.MatmulFamily;
import dev.himada.ops.gemv.Gemv;
import dev.himada.ops.gemv.GemvFamily;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.reduce.ReductionFamily;
import dev.himada.ops.reduce.ReductionFamily.Kind;
import dev.himada.ops.routine.RoutineOp;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.rows.RowwiseFamily;
import dev.himada.ops.search.RowSearch;
import dev.himada.ops.search.RowSearchFamily;
import dev.himada.ops.search.Search;
import dev.himada.ops.search.SearchFamily;
import dev.himada.ops.solve.SolveFamily;
import dev.himada.ops.solve.Solver;
import dev.himada.ops.topk.ScoreFamily;
import java.util.ArrayList;
import java.util.List;

/** The f32 families. Every program's first call waits for this class, so it only makes small objects. */
public final class FamiliesF32 {
    public static final Family<Reduction<Object>> DOT = new ReductionFamily("dot", Kind.DOT, Element.F32);
    public static final Family<Reduction<Object>> SUM = new ReductionFamily("sum", Kind.SUM, Element.F32);
    public static final Family<Reduction<Object>> MIN = new ReductionFamily("min", Kind.MIN, Element.F32);
    public static final Family<Reduction<Object>> MAX = new ReductionFamily("max", Kind.MAX, Element.F32);
    public static final Family<Reduction<Object>> SQUARED_DISTANCE =
            new ReductionFamily("squared-distance", Kind.SQUARED_DISTANCE, Element.F32);
    public static final Family<Reduction<Object>> COSINE = new ReductionFamily("cosine", Kind.COSINE, Element.F32);
    public static final Family<Reduction<Object>> NORM = new ReductionFamily("norm", Kind.NORM, Element.F32);
    public static final Family<Search<Object>> ARGMAX = new SearchFamily("argmax", Search.Op.ARGMAX, Element.F32);
    public static final Family<Search<Object>> ARGMIN = new SearchFamily("argmin", Search.Op.ARGMIN, Element.F32);
    public static final Family<RowSearch<Object>> ARGMAX_ROWS = new RowSearchFamily(Search.Op.ARGMAX, Element.F32);
    public static final Family<RowSearch<Object>> ARGMIN_ROWS = new RowSearchFamily(Search.Op.ARGMIN, Element.F32);
    public static final Family<Attention> ATTENTION = new AttentionFamily(Element.F32);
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
    public static final ScoreFamily SCORE_DOT = new ScoreFamily("score-dot", Metric.DOT, false, Element.F32);
    public static final ScoreFamily SCORE_COSINE = new ScoreFamily("score-cosine", Metric.COSINE, false, Element.F32);
    public static final ScoreFamily SCORE_SQUARED_DISTANCE =
            new ScoreFamily("score-squared-distance", Metric.SQUARED_DISTANCE, false, Element.F32);
    public static final ScoreFamily SCORE_DOT_I8 = new ScoreFamily("score-dot-i8", Metric.DOT, true, Element.F32);
    public static final ScoreFamily SCORE_COSINE_I8 =
            new ScoreFamily("score-cosine-i8", Metric.COSINE, true, Element.F32);
    public static final ScoreFamily SCORE_SQUARED_DISTANCE_I8 =
            new ScoreFamily("score-squared-distance-i8", Metric.SQUARED_DISTANCE, true, Element.F32);

    public static final Family<Solver> SOLVE = new SolveFamily(Element.F32);
    public static final FormulaFamily FORMULA = new FormulaFamily(Element.F32);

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
    public static ScoreFamily score(Metric metric, boolean byteRows) {
        return switch (metric) {
            case DOT -> byteRows ? SCORE_DOT_I8 : SCORE_DOT;
            case COSINE -> byteRows ? SCORE_COSINE_I8 : SCORE_COSINE;
            case SQUARED_DISTANCE -> byteRows ? SCORE_SQUARED_DISTANCE_I8 : SCORE_SQUARED_DISTANCE;
        };
    }

    static List<Family<?>> core() {
        return List.of(DOT, SUM, MIN, MAX, ARGMAX, MapOperation.CLAMP.on(Element.F32), SOFTMAX, MATMUL);
    }

    static List<Family<?>> all() {
        List<Family<?>> all = new ArrayList<>(
                List.of(DOT, SUM, MIN, MAX, SQUARED_DISTANCE, COSINE, NORM, ARGMAX, ARGMIN, ARGMAX_ROWS));
        all.addAll(MapOperation.families(Element.F32));
        all.addAll(List.of(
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
                SCORE_SQUARED_DISTANCE_I8));
        all.addAll(List.of(ARGMIN_ROWS, ATTENTION));
        for (RoutineOp op : RoutineOp.values()) {
            all.add(op.on(Element.F32));
        }
        all.addAll(List.of(FORMULA, SOLVE));
        return all;
    }
}
