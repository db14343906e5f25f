package dev.himada.ops.analytics;

import dev.himada.internal.memory.Element;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.math.MathConstants;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.reduce.RescaledSums;
import java.util.function.LongToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The slow path for a mean or a variance whose sums overflow. It works in doubles, after scaling by a power of two. */
final class RescaledStatistics {
    private final RoutineContext context;
    private final boolean variance;
    private final @Nullable Reduction<Object> peak;

    RescaledStatistics(RoutineContext context, boolean variance) {
        this.context = context;
        this.variance = variance;
        this.peak = context.factory.loadOptional(Reduction.Fused.PEAK, context.storage);
    }

    /** Returns false if one fast pass shows that no column's sums overflow. A result that is NaN then comes from a missing value. */
    boolean mayOverflow(Block in) {
        if (peak == null) {
            return in.rows() > 0;
        }
        double safe = Math.sqrt(context.element.precision().maxValue() / in.rows()) / 4;
        Object base = context.base(in);
        long length = in.isDense() ? in.rows() * in.cols() : in.cols();
        for (int row = 0; row < (in.isDense() ? 1 : in.rows()); row++) {
            for (long at = in.at(row, 0), end = at + length; at < end; at += IsaKernels.PIECE) {
                if (peak.reduce(base, at, base, at, Math.min(end - at, IsaKernels.PIECE)) > safe) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Returns the statistic of one row or one column, which is not empty. */
    double of(Block values) {
        Element element = context.element;
        Object base = context.base(values);
        long n = values.rows() * values.cols();
        long step = values.rows() == 1 ? 1 : values.stride();
        LongToDoubleFunction x = i -> element.get(base, values.offset() + i * step);
        for (long i = 0; i < n; i++) {
            if (Double.isNaN(x.applyAsDouble(i))) {
                return Double.NaN;
            }
        }
        double scale = element == Element.F32 ? 1 : MathConstants.F64.OVERFLOW_SCALE;
        double rough = RescaledSums.sum(i -> x.applyAsDouble(i) * scale, 0, n) / (double) n;
        if (!Double.isFinite(rough)) {
            return variance ? Double.NaN : rough;
        }
        // Even the rounding error of a mean this large could overflow when it is squared, so it is corrected.
        double mean = rough + RescaledSums.sum(i -> x.applyAsDouble(i) * scale - rough, 0, n) / (double) n;
        if (!variance) {
            return element.round(mean / scale);
        }
        LongToDoubleFunction deviation = i -> x.applyAsDouble(i) * scale - mean;
        double squares = RescaledSums.sum(i -> deviation.applyAsDouble(i) * deviation.applyAsDouble(i), 0, n);
        return element.round(VectorStatistics.variance(RescaledSums.sum(deviation, 0, n), squares, n) / scale / scale);
    }
}
