// Twins: f64
package dev.himada.cli.run;

import static dev.himada.cli.run.OperationsF32.data;
import static dev.himada.cli.run.OperationsF32.onto;
import static dev.himada.cli.run.OperationsF32.perColumn;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Activation;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatWeights;
import dev.himada.api.Floats;
import dev.himada.cli.run.RunOperation.Call;
import dev.himada.cli.tensor.Tensor;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Text;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The f32 matrix products. */
final class ProductOperationsF32 {
    static final String[] GENERAL = {
        "--transpose-a", "--transpose-b", "--alpha", "--beta", "--add", "--bias", "--activation"
    };

    private ProductOperationsF32() {}

    static void addTo(Map<String, RunOperation> table) {
        table.put("matmul", RunOperation.of(2, in -> matmul(in, in.options().activation, null), GENERAL));
        table.put(
                "matmul-packed",
                RunOperation.of(
                        2,
                        in -> matmul(in, in.options().activation, FloatWeights::pack)
                                .as("matmul-packed"),
                        GENERAL));
        for (Activation activation : List.of(Activation.RELU, Activation.GELU, Activation.SILU)) {
            table.put(
                    family(activation),
                    RunOperation.of(2, in -> matmul(in, activation, null), "--transpose-a", "--transpose-b", "--bias"));
        }
        table.put("solve", RunOperation.of(2, ProductOperationsF32::solve, "--transpose-a", "--transpose-b"));
        table.put(
                "gemv", RunOperation.of(2, ProductOperationsF32::gemv, "--transpose-a", "--alpha", "--beta", "--add"));
    }

    private static String family(Activation activation) {
        return activation == Activation.NONE ? "matmul" : "matmul-bias-" + Text.label(activation);
    }

    /** Multiplies by the second matrix as it is, or by the weights that a packer makes of it. */
    static Call matmul(RunOperands in, Activation activation, @Nullable Function<FloatMatrix, FloatWeights> packer) {
        FloatMatrix a = matrix(in.first(), in.options().transposeA);
        FloatMatrix b = matrix(in.second(), in.options().transposeB);
        if (a.cols() != b.rows()) {
            throw in.first()
                    .mismatch(
                            a.cols() + (in.options().transposeA ? " rows" : " columns"),
                            in.second(),
                            b.rows() + (in.options().transposeB ? " columns" : " rows"));
        }
        FloatWeights packed = packer == null ? null : packer.apply(b);
        boolean fused = activation != Activation.NONE || in.file("--bias").isPresent();
        BiConsumer<AdaptiveEngine, FloatMatrix> kernel =
                fused ? fused(in, a, b, activation, packed) : scaled(in, a, b, packed);
        Function<AdaptiveEngine, Tensor> body = onto(
                in,
                List.of(a.rows(), b.cols()),
                (engine, c) -> kernel.accept(engine, FloatMatrix.of(c, a.rows(), b.cols())));
        return Call.of(List.of(a.rows(), a.cols(), b.cols()), body).as(family(activation));
    }

    private static BiConsumer<AdaptiveEngine, FloatMatrix> fused(
            RunOperands in, FloatMatrix a, FloatMatrix b, Activation activation, @Nullable FloatWeights packed) {
        if (in.options().alpha != 1 || in.file("--add").isPresent()) {
            throw CommandException.badInput("--bias and --activation do not go with --alpha or --add");
        }
        Floats bias = Floats.of(perColumn(in, "--bias", in.second(), b.cols()).orElseGet(() -> new float[b.cols()]));
        return packed != null
                ? (engine, c) -> engine.matmulBias(a, packed, bias, activation, c)
                : (engine, c) -> engine.matmulBias(a, b, bias, activation, c);
    }

    private static BiConsumer<AdaptiveEngine, FloatMatrix> scaled(
            RunOperands in, FloatMatrix a, FloatMatrix b, @Nullable FloatWeights packed) {
        float alpha = (float) in.options().alpha;
        return packed != null
                ? (engine, c) -> engine.matmul(alpha, a, packed, beta(in), c)
                : (engine, c) -> engine.matmul(alpha, a, b, beta(in), c);
    }

    private static Call gemv(RunOperands in) {
        boolean transposed = in.options().transposeA;
        FloatMatrix a = matrix(in.first(), transposed);
        in.second().requireVector(a.cols(), in.first(), transposed ? "rows" : "columns");
        Floats x = Floats.of(data(in.second()));
        Function<AdaptiveEngine, Tensor> body = onto(
                in,
                List.of(a.rows()),
                (engine, y) -> engine.gemv((float) in.options().alpha, a, x, beta(in), Floats.of(y)));
        // The engine runs a transposed gemv as a matmul of one row, so that is the family to tune and to name.
        return transposed
                ? Call.of(List.of(1, a.cols(), a.rows()), body).as("matmul")
                : Call.of(List.of(a.rows(), a.cols()), body);
    }

    /** A right-hand side that is a vector, in a row or a column, gives a vector. */
    private static Call solve(RunOperands in) {
        FloatMatrix a = matrix(in.first(), in.options().transposeA);
        boolean vector = in.second().size() == a.rows() && in.second().isVector();
        FloatMatrix b = vector || in.second().shape().size() == 1
                ? FloatMatrix.of(data(in.second()), in.second().size(), 1)
                : matrix(in.second(), in.options().transposeB);
        if (a.rows() != b.rows()) {
            throw in.first().mismatch(a.rows() + " equations", in.second(), "right-hand sides for " + b.rows());
        }
        Function<AdaptiveEngine, Tensor> body =
                onto(in, vector ? List.of(a.cols()) : List.of(a.cols(), b.cols()), (engine, x) -> {
                    try {
                        engine.solve(a, b, FloatMatrix.of(x, a.cols(), b.cols()));
                    } catch (ArithmeticException | IllegalArgumentException e) {
                        throw CommandException.badInput("cannot solve with " + in.first() + " as a and " + in.second()
                                + " as b: " + e.getMessage());
                    }
                });
        return Call.of(List.of(a.rows(), a.cols()), body);
    }

    private static float beta(RunOperands in) {
        return in.file("--add").isPresent() ? (float) in.options().beta : 0;
    }

    private static FloatMatrix matrix(Input in, boolean transposed) {
        FloatMatrix matrix = OperationsF32.matrix(in);
        return transposed ? matrix.transpose() : matrix;
    }
}
