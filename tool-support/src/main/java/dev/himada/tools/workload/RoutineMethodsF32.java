// Twins: f64
package dev.himada.tools.workload;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.internal.Shape;
import dev.himada.ops.routine.RoutineOp;
import java.util.function.DoubleSupplier;

/** The public method of each routine. */
final class RoutineMethodsF32 {
    private RoutineMethodsF32() {}

    /** Returns a call, which yields the result or its last element. A scatter or a gather takes {@link Workload#ids}. */
    static DoubleSupplier of(AdaptiveEngine engine, RoutineOp op, OperandsF32 s) {
        Shape shape = Shape.rows(s.m, s.k);
        Floats in = s.near(s.a);
        Floats other = s.far(s.b);
        Floats out = s.result;
        if (op.form == RoutineOp.Form.FOLD) {
            return op == RoutineOp.MEAN ? () -> engine.mean(in) : () -> engine.variance(in);
        } else if (op == RoutineOp.LARGEST) {
            int[] indices = new int[RoutineOp.USUAL_COUNT];
            float[] values = new float[indices.length];
            return () -> values[engine.largest(in, indices, values) - 1];
        }
        FloatMatrix matrix = matrix(s, in, op.input(shape));
        FloatMatrix result = matrix(s, out, op.output(shape, RoutineOp.USUAL_COUNT));
        int[] ids = Workload.ids(op, matrix.rows());
        Runnable call = switch (op) {
            case SUM_COLUMNS -> () -> engine.columnSums(matrix, out);
            case MEAN_COLUMNS -> () -> engine.columnMeans(matrix, out);
            case VARIANCE_COLUMNS -> () -> engine.columnVariances(matrix, out);
            case SUM_ROWS -> () -> engine.rowSums(matrix, out);
            case NORM_ROWS -> () -> engine.rowNorms(matrix, out);
            case TRANSPOSE -> () -> engine.transpose(matrix, result);
            case BROADCAST_ADD -> () -> engine.add(matrix, other, result);
            case BROADCAST_SUBTRACT -> () -> engine.subtract(matrix, other, result);
            case BROADCAST_MULTIPLY -> () -> engine.multiply(matrix, other, result);
            case BROADCAST_DIVIDE -> () -> engine.divide(matrix, other, result);
            case GRAM -> () -> engine.gram(matrix, result);
            case SCATTER_ADD -> () -> engine.scatterAdd(matrix, ids, result);
            case GATHER -> () -> engine.gather(matrix, ids, result);
            case CUMSUM -> () -> engine.cumsum(in, out);
            case SORT -> () -> engine.sort(in, out);
            case CONV1D -> () -> engine.conv1d(in, other, out);
            case MEAN, VARIANCE, LARGEST -> throw new IllegalStateException(op + " has no output");
        };
        return () -> {
            call.run();
            return out.length() == 0 ? 0 : out.get(out.length() - 1);
        };
    }

    private static FloatMatrix matrix(OperandsF32 s, Floats values, Shape shape) {
        return s.matrix(values, (int) shape.m(), (int) shape.n());
    }
}
