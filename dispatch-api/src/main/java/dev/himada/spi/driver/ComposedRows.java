package dev.himada.spi.driver;

import dev.himada.spi.Element;
import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.kernel.Elementwise.Op;
import dev.himada.spi.kernel.Reduction;
import dev.himada.spi.kernel.Rowwise;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The row-wise operations as a few passes over each row, for rows of any length. This is their deterministic order. */
final class ComposedRows<S> {
    private final Function<Reduction.Op, Reduction<S>> reductions;
    private final Function<Op, Elementwise<S>> maps;
    private final Element element;

    private interface Row<S> {
        void apply(S in, long from, S out, long to, long n, double epsilon);
    }

    ComposedRows(Element element, Function<Reduction.Op, Reduction<S>> reductions, Function<Op, Elementwise<S>> maps) {
        this.element = element;
        this.reductions = reductions;
        this.maps = maps;
    }

    Rowwise<S> of(Rowwise.Op op) {
        return switch (op) {
            case SOFTMAX -> eachRow(softmax(), null, null);
            case NORMALIZE -> eachRow(normalize(), null, null);
            case LAYER_NORM -> eachRow(layerNorm(), maps.apply(Op.MULTIPLY), maps.apply(Op.ADD));
            case RMS_NORM -> eachRow(rmsNorm(), maps.apply(Op.MULTIPLY), maps.apply(Op.ADD));
        };
    }

    private Rowwise<S> eachRow(Row<S> row, @Nullable Elementwise<S> multiply, @Nullable Elementwise<S> add) {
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

    private Row<S> softmax() {
        Reduction<S> max = reductions.apply(Reduction.Op.MAX);
        Reduction<S> sum = reductions.apply(Reduction.Op.SUM);
        Elementwise<S> exp = maps.apply(Op.EXP_SHIFTED);
        Elementwise<S> scale = maps.apply(Op.SCALE);
        return (in, from, out, to, n, epsilon) -> {
            exp.map(in, from, in, from, out, to, n, max.reduce(in, from, in, from, n), 0);
            scale.map(out, to, out, to, out, to, n, 1 / sum.reduce(out, to, out, to, n), 0);
        };
    }

    private Row<S> normalize() {
        Reduction<S> norm = new ComposedNorm<>(element, reductions.apply(Reduction.Op.DOT));
        Elementwise<S> scale = maps.apply(Op.SCALE);
        return (in, from, out, to, n, epsilon) -> {
            double length = norm.reduce(in, from, in, from, n);
            if (length != 0 && Double.isInfinite(element.round(1 / length))) {
                // The reciprocal of a subnormal norm overflows, but its square root does not.
                scale.map(in, from, in, from, out, to, n, 1 / Math.sqrt(length), 0);
                scale.map(out, to, out, to, out, to, n, 1 / Math.sqrt(length), 0);
            } else {
                scale.map(in, from, in, from, out, to, n, length == 0 ? 1 : 1 / length, 0);
            }
        };
    }

    private Row<S> layerNorm() {
        Reduction<S> sum = reductions.apply(Reduction.Op.SUM);
        Elementwise<S> shift = maps.apply(Op.SHIFT);
        Row<S> rms = rmsNorm();
        return (in, from, out, to, n, epsilon) -> {
            shift.map(in, from, in, from, out, to, n, -sum.reduce(in, from, in, from, n) / (double) n, 0);
            rms.apply(out, to, out, to, n, epsilon);
        };
    }

    private Row<S> rmsNorm() {
        Reduction<S> dot = reductions.apply(Reduction.Op.DOT);
        Elementwise<S> scale = maps.apply(Op.SCALE);
        return (in, from, out, to, n, epsilon) -> scale.map(
                in,
                from,
                in,
                from,
                out,
                to,
                n,
                1 / Math.sqrt(dot.reduce(in, from, in, from, n) / (double) n + epsilon),
                0);
    }
}
