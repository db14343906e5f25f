package dev.himada.ops.rows;

import dev.himada.api.Storage;
import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.ElementwiseFamily;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.ComposedNorm;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.reduce.ReductionFamily;
import org.jspecify.annotations.Nullable;

/** The row-wise operations as a few passes over each row, for rows of any length. This is their deterministic order. */
final class ComposedRows {
    /** Scaling by this or its reciprocal brings the norm of any finite row into the normal range. */
    private static final double RESCALE = 0x1p64;

    private final VariantFactory factory;
    private final Storage storage;
    private final Workers pool;
    private final Element element;

    /** One row's operation, before any gain and shift. */
    interface Row {
        void apply(Object in, long from, Object out, long to, long n, double epsilon);
    }

    ComposedRows(VariantFactory factory, Storage storage, Workers pool) {
        this.factory = factory;
        this.storage = storage;
        this.pool = pool;
        this.element = factory.element();
    }

    /** Returns whether an instruction set has the microkernels for every pass. */
    static boolean runsOn(VariantFactory factory) {
        return factory.hasAll(
                Reduction.Op.MAX,
                Reduction.Op.SUM,
                Reduction.Op.DOT,
                MapOperation.EXP_SHIFTED,
                MapOperation.SCALE,
                MapOperation.SHIFT,
                MapOperation.MULTIPLY,
                MapOperation.ADD);
    }

    private Reduction<Object> reduction(Reduction.Op op) {
        return ReductionFamily.kernel(factory, op, storage, pool);
    }

    private Elementwise<Object> map(MapOperation op) {
        return ElementwiseFamily.kernel(factory, op, storage, pool);
    }

    Rowwise<Object> of(Rowwise.Op op) {
        return switch (op) {
            case SOFTMAX -> eachRow(softmax(), null, null);
            case NORMALIZE -> eachRow(normalize(), null, null);
            case LAYER_NORM -> eachRow(standardizer(true), map(MapOperation.MULTIPLY), map(MapOperation.ADD));
            case RMS_NORM -> eachRow(standardizer(false), map(MapOperation.MULTIPLY), map(MapOperation.ADD));
        };
    }

    private Rowwise<Object> eachRow(
            Row row, @Nullable Elementwise<Object> multiply, @Nullable Elementwise<Object> add) {
        return (in,
                inOffset,
                inStride,
                out,
                outOffset,
                outStride,
                rows,
                cols,
                gain,
                gainOffset,
                shift,
                shiftOffset,
                epsilon) -> {
            for (int i = 0; i < rows && cols > 0; i++) {
                long to = outOffset + i * outStride;
                row.apply(in, inOffset + i * inStride, out, to, cols, epsilon);
                if (gain != null && multiply != null) {
                    multiply.map(out, to, gain, gainOffset, out, to, cols, 0, 0);
                }
                if (shift != null && add != null) {
                    add.map(out, to, shift, shiftOffset, out, to, cols, 0, 0);
                }
            }
        };
    }

    private Row softmax() {
        Reduction<Object> max = reduction(Reduction.Op.MAX);
        Reduction<Object> sum = reduction(Reduction.Op.SUM);
        Elementwise<Object> exp = map(MapOperation.EXP_SHIFTED);
        Elementwise<Object> scale = map(MapOperation.SCALE);
        return (in, from, out, to, n, epsilon) -> {
            exp.map(in, from, in, from, out, to, n, max.reduce(in, from, in, from, n), 0);
            scale.map(out, to, out, to, out, to, n, 1 / sum.reduce(out, to, out, to, n), 0);
        };
    }

    private Row normalize() {
        Reduction<Object> norm = new ComposedNorm<>(element, ReductionFamily.squares(factory, storage, pool));
        Elementwise<Object> scale = map(MapOperation.SCALE);
        // A subnormal norm below this has lost more bits than the error bound allows.
        double least = element.precision().minNormal() / 64;
        return (in, from, out, to, n, epsilon) -> {
            double length = norm.reduce(in, from, in, from, n);
            if (length == Double.POSITIVE_INFINITY || (length != 0 && length < least)) {
                scale.map(in, from, in, from, out, to, n, length < least ? RESCALE : 1 / RESCALE, 0);
                scale.map(out, to, out, to, out, to, n, 1 / norm.reduce(out, to, out, to, n), 0);
            } else if (length != 0 && Double.isInfinite(element.round(1 / length))) {
                // The reciprocal of a subnormal norm overflows, but its square root does not.
                scale.map(in, from, in, from, out, to, n, 1 / Math.sqrt(length), 0);
                scale.map(out, to, out, to, out, to, n, 1 / Math.sqrt(length), 0);
            } else {
                scale.map(in, from, in, from, out, to, n, length == 0 ? 1 : 1 / length, 0);
            }
        };
    }

    private Row standardizer(boolean centred) {
        return new Standardizer(
                element,
                centred,
                reduction(Reduction.Op.SUM),
                ReductionFamily.squares(factory, storage, pool),
                map(MapOperation.SHIFT),
                map(MapOperation.SCALE));
    }
}
