package dev.himada.device;

import dev.himada.spi.Memory;
import dev.himada.spi.device.DeviceFailure;
import dev.himada.spi.kernel.Corpus;
import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.kernel.Gemv;
import dev.himada.spi.kernel.Matmul;
import dev.himada.spi.kernel.Reduction;
import dev.himada.spi.kernel.Rowwise;
import dev.himada.spi.kernel.Scorer;
import dev.himada.spi.kernel.Search;
import java.util.function.Function;

/** Wraps a GPU's kernels so that the CPU finishes whatever the device does not. */
public final class Fallback {
    private Fallback() {}

    /**
     * Returns a kernel of the same contract.
     *
     * @param rescue takes note of a failure, and returns the CPU's kernel
     */
    @SuppressWarnings("unchecked") // Each case gives back the contract that it matched.
    public static <K> K around(K kernel, Function<DeviceFailure, K> rescue) {
        Function<DeviceFailure, ?> any = rescue;
        return (K)
                switch (kernel) {
                    case Reduction<?> gpu -> reduction((Reduction<Object>) gpu, cast(any));
                    case Search<?> gpu -> search((Search<Object>) gpu, cast(any));
                    case Elementwise<?> gpu -> elementwise((Elementwise<Object>) gpu, cast(any));
                    case Rowwise<?> gpu -> rowwise((Rowwise<Object>) gpu, cast(any));
                    case Gemv<?> gpu -> gemv((Gemv<Object>) gpu, cast(any));
                    case Matmul<?> gpu -> matmul((Matmul<Object>) gpu, cast(any));
                    case Scorer gpu -> new Rescoring(gpu, cast(any));
                    default -> throw new IllegalArgumentException("no fallback for " + kernel);
                };
    }

    @SuppressWarnings("unchecked")
    private static <K> Function<DeviceFailure, K> cast(Function<DeviceFailure, ?> rescue) {
        return (Function<DeviceFailure, K>) rescue;
    }

    private static Reduction<Object> reduction(Reduction<Object> gpu, Function<DeviceFailure, Reduction<Object>> cpu) {
        return (a, aOffset, b, bOffset, n) -> {
            try {
                return gpu.reduce(a, aOffset, b, bOffset, n);
            } catch (DeviceFailure e) {
                return cpu.apply(e).reduce(a, aOffset, b, bOffset, n);
            }
        };
    }

    private static Search<Object> search(Search<Object> gpu, Function<DeviceFailure, Search<Object>> cpu) {
        return (a, offset, n, key) -> {
            try {
                return gpu.find(a, offset, n, key);
            } catch (DeviceFailure e) {
                return cpu.apply(e).find(a, offset, n, key);
            }
        };
    }

    private static Elementwise<Object> elementwise(
            Elementwise<Object> gpu, Function<DeviceFailure, Elementwise<Object>> cpu) {
        return (a, aOffset, b, bOffset, out, outOffset, n, p, q) -> {
            try {
                gpu.map(a, aOffset, b, bOffset, out, outOffset, n, p, q);
            } catch (DeviceFailure e) {
                long done = e.progress();
                cpu.apply(e).map(a, aOffset + done, b, bOffset + done, out, outOffset + done, n - done, p, q);
            }
        };
    }

    private static Rowwise<Object> rowwise(Rowwise<Object> gpu, Function<DeviceFailure, Rowwise<Object>> cpu) {
        return (in, inAt, inRow, out, outAt, outRow, rows, cols, gain, gainAt, shift, shiftAt, epsilon) -> {
            try {
                gpu.apply(in, inAt, inRow, out, outAt, outRow, rows, cols, gain, gainAt, shift, shiftAt, epsilon);
            } catch (DeviceFailure e) {
                long from = inAt + e.progress() * inRow;
                long to = outAt + e.progress() * outRow;
                int left = rows - (int) e.progress();
                cpu.apply(e).apply(in, from, inRow, out, to, outRow, left, cols, gain, gainAt, shift, shiftAt, epsilon);
            }
        };
    }

    private static Gemv<Object> gemv(Gemv<Object> gpu, Function<DeviceFailure, Gemv<Object>> cpu) {
        return (rows, cols, a, aAt, aRow, x, xAt, y, yAt, alpha, beta) -> {
            try {
                gpu.multiply(rows, cols, a, aAt, aRow, x, xAt, y, yAt, alpha, beta);
            } catch (DeviceFailure e) {
                int done = (int) e.progress();
                cpu.apply(e)
                        .multiply(rows - done, cols, a, aAt + done * aRow, aRow, x, xAt, y, yAt + done, alpha, beta);
            }
        };
    }

    private static Matmul<Object> matmul(Matmul<Object> gpu, Function<DeviceFailure, Matmul<Object>> cpu) {
        return (m, k, n, a, aAt, aRow, aCol, b, bAt, bRow, bCol, c, cAt, cRow, alpha, beta, bias, biasAt, act) -> {
            try {
                gpu.multiply(
                        m, k, n, a, aAt, aRow, aCol, b, bAt, bRow, bCol, c, cAt, cRow, alpha, beta, bias, biasAt, act);
            } catch (DeviceFailure e) {
                int left = m - (int) e.progress();
                long from = aAt + e.progress() * aRow;
                long to = cAt + e.progress() * cRow;
                cpu.apply(e)
                        .multiply(
                                left, k, n, a, from, aRow, aCol, b, bAt, bRow, bCol, c, to, cRow, alpha, beta, bias,
                                biasAt, act);
            }
        };
    }

    /** Scores are never an input, so the whole call can be done again. */
    private record Rescoring(Scorer gpu, Function<DeviceFailure, Scorer> cpu) implements Scorer {
        @Override
        public void score(
                Memory queries, long offset, long stride, int count, Corpus corpus, Memory out, long at, long row) {
            try {
                gpu.score(queries, offset, stride, count, corpus, out, at, row);
            } catch (DeviceFailure e) {
                cpu.apply(e).score(queries, offset, stride, count, corpus, out, at, row);
            }
        }

        @Override
        public int top(
                Memory queries, long offset, long stride, int count, Corpus corpus, int k, int[] ids, Object scores) {
            try {
                return gpu.top(queries, offset, stride, count, corpus, k, ids, scores);
            } catch (DeviceFailure e) {
                return cpu.apply(e).top(queries, offset, stride, count, corpus, k, ids, scores);
            }
        }
    }
}
