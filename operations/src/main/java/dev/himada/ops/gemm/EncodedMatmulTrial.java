package dev.himada.ops.gemm;

import dev.himada.api.Activation;
import dev.himada.api.Encoding;
import dev.himada.internal.Shape;
import dev.himada.internal.check.Answer;
import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.OutputAnswer;
import dev.himada.internal.check.PreciseSum;
import dev.himada.internal.check.ReferenceTrial;
import dev.himada.internal.check.Role;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.encoding.EncodedPanels;
import dev.himada.internal.encoding.Rounding;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.RowFormat;
import dev.himada.ops.reference.AlphaBeta;
import dev.himada.ops.reference.ReferenceFunctions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call of a product with narrow weights. Its reference multiplies the values that both factors were rounded to, among which the
 * outliers of the activations are not rounded at all.
 */
final class EncodedMatmulTrial extends ReferenceTrial<Matmul<Object>> {

    private static final int SAMPLED_SIDE = 8;

    private final Scratch scratch;
    private final int m;
    private final int k;
    private final int n;
    private final AlphaBeta factors;
    private final Activation activation;
    private final Operand a;
    private final Operand c;
    private final @Nullable Operand bias;
    private final EncodedPanels weights;

    /** The distinct columns of the weights, as they were rounded. Those of a timing trial repeat. */
    private final float[][] columns;

    EncodedMatmulTrial(Encoding encoding, Shape shape, Scratch scratch) {
        this.scratch = scratch;
        this.m = Math.toIntExact(shape.m());
        this.k = Math.toIntExact(shape.k());
        this.n = Math.toIntExact(shape.n());
        this.factors = AlphaBeta.choose(Element.F32, scratch);
        this.activation = scratch.choose(2) == 1
                ? Activation.values()[scratch.choose(Activation.values().length)]
                : Activation.NONE;
        this.a = scratch.input("a", Role.FIRST, Element.F32, m, k, scratch.choose(8) == 1);
        this.c = factors.output("c", Element.F32, m, n, scratch);
        this.bias = scratch.choose(3) == 1 ? scratch.input("bias", Role.ADDEND, Element.F32, 1, n) : null;
        this.columns = new float[scratch.timing() ? Math.min(n, EncodedPanels.GROUP_COLUMNS) : n][k];
        Operand values = scratch.input("b", Role.SECOND, Element.F32, columns.length, k);
        for (int j = 0; j < columns.length; j++) {
            for (int p = 0; p < k; p++) {
                double value = values.initial(j, p);
                columns[j][p] = Math.abs(value) < 65_504 ? (float) value : 65_504;
            }
        }
        EncodedPanels distinct = switch (encoding) {
            case F16, BF16 -> packHalves(encoding);
            case INT8, INT4, BINARY -> packCodes(encoding);
        };
        this.weights = columns.length < n ? distinct.repeated(n) : distinct;
        if (weights.scaled() && k > 0 && scratch.choose(2) == 1) {
            addOutliers();
        }
    }

    private EncodedPanels packHalves(Encoding encoding) {
        EncodedPanels panels =
                EncodedPanels.pack((j, to) -> System.arraycopy(columns[j], 0, to, 0, k), k, columns.length, encoding);
        for (float[] column : columns) {
            for (int p = 0; p < k; p++) {
                float x = column[p];
                column[p] = encoding == Encoding.F16
                        ? Float.float16ToFloat(Float.floatToFloat16(x))
                        : Math.abs(x) < Float.MIN_NORMAL ? 0 : Rounding.nearestBf16(x);
            }
        }
        return panels;
    }

    /** The least code is one lower than rounding gives, as it is in GGUF files. */
    private EncodedPanels packCodes(Encoding encoding) {
        int levels = encoding == Encoding.INT8 ? 127 : 7;
        int block = encoding == Encoding.INT8 && scratch.choose(2) == 0 ? EncodedPanels.LONG_BLOCK : RowFormat.BLOCK;
        EncodedPanels.Codes rounded = (j, codes, scales) -> {
            for (int p = 0; p < k; p++) {
                if (p % block == 0) {
                    scales[p / block] = Rounding.toCodes(columns[j], p, Math.min(k - p, block), levels, codes);
                }
                codes[p] = (byte) (codes[p] == -levels ? -levels - 1 : codes[p]);
                columns[j][p] = scales[p / block] * codes[p];
            }
        };
        float[] channels = new float[k];
        boolean balanced = scratch.choose(4) == 1;
        for (int p = 0; p < k; p++) {
            channels[p] = balanced && scratch.choose(8) == 0 ? Math.scalb(1f, scratch.choose(17) - 8) : 1;
        }
        return EncodedPanels.pack(rounded, k, columns.length, encoding, block, channels);
    }

    /** Enlarges some activations of every other row: from none to more than a block may keep, and by ratios around the least. */
    private void addOutliers() {
        for (int i = 0; i < m; i += 2) {
            int first = scratch.edge(k);
            int stride = 1 + scratch.choose(2) * scratch.choose(64);
            int ratio = 8 << scratch.choose(8);
            for (int left = scratch.choose(20), p = first; left > 0 && p < k; left--, p += stride) {
                a.set(i, p, a.initial(i, p) * ratio);
            }
        }
    }

    @Override
    public void run(Matmul<Object> kernel) {
        try (Gemm<Object> gemm = Gemm.borrow(m, k, n)) {
            kernel.multiply(gemm.a(a.base(), a.offset(), a.rowStride(), a.colStride())
                    .c(c.base(), c.offset(), c.rowStride())
                    .scaled(factors.alpha(), factors.beta())
                    .finished(bias == null ? null : bias.base(), bias == null ? 0 : bias.offset(), activation)
                    .b(weights, 0, 0, 1));
        }
    }

    @Override
    protected List<Operand> operands() {
        return bias == null ? List.of(a, c) : List.of(a, c, bias);
    }

    @Override
    protected Answer answer() {
        return new OutputAnswer(scratch, c, SAMPLED_SIDE, SAMPLED_SIDE, i -> {
            float[] row = new float[k];
            for (int p = 0; p < k; p++) {
                row[p] = (float) a.initial(i, p);
            }
            weights.roundActivations(row, 0, k);
            return j -> expected(row, i, j);
        });
    }

    private Expected expected(float[] row, long i, long j) {
        float[] column = columns[(int) (j % columns.length)];
        PreciseSum sum = new PreciseSum(Element.F32);
        // Scales are applied after the sum, and the instructions for bf16 take subnormals as zero.
        double inexact = 0;
        for (int p = 0; p < k; p++) {
            sum.add(row[p], column[p], 1);
            double term = Math.abs((double) row[p] * column[p]);
            if (weights.scaled()) {
                inexact += (k + 6.0) * Math.ulp(1f) * term + Float.MIN_VALUE;
            } else if (weights.encoding() == Encoding.BF16
                    && term > 0
                    && (term < 0x1p-100 || Math.abs(row[p]) < Float.MIN_NORMAL)) {
                inexact += Float.MIN_NORMAL * (2 + Math.abs(column[p]));
            }
        }
        factors.apply(sum, c.initial(i, j));
        if (bias != null) {
            sum.add(bias.initial(0, j), 1, 1);
        }
        Expected plain = sum.within(k + 2.0);
        double error = plain.error() + 2 * inexact + (inexact > 0 ? 2 * Math.ulp(1f) * Math.abs(plain.value()) : 0);
        return ReferenceFunctions.activated(
                Element.F32,
                activation,
                plain.error() < 0 || inexact == 0 || Double.isInfinite(plain.error())
                        ? plain
                        : new Expected(plain.value(), plain.low(), error));
    }

    @Override
    protected String parameters() {
        return ", with " + factors + (bias == null ? "" : ", bias") + ", activation " + activation + ", blocks of "
                + weights.block();
    }
}
