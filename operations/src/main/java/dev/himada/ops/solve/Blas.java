package dev.himada.ops.solve;

import dev.himada.internal.parallel.Workers;
import dev.himada.ops.analytics.Block;
import dev.himada.ops.analytics.BlockKernel;
import dev.himada.ops.analytics.RoutineContext;
import dev.himada.ops.analytics.Transposer;
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.gemm.MatmulFamily;
import dev.himada.ops.gemv.Gemv;
import dev.himada.ops.gemv.GemvFamily;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.solve.Unblocked.Triangle;
import java.util.Objects;
import java.util.stream.LongStream;

/** The products and triangular solves that the factorisations are written in. They work on arrays, and on the calling thread. */
final class Blas {
    /** The most columns in a call of a native kernel, which holds up the garbage collector. */
    private static final int PIECE = 1024;

    final RoutineContext context;
    final Transposer transposer;
    final BlockKernel cholesky;
    final BlockKernel lu;
    private final BlockKernel substitute;
    private final BlockKernel interchange;
    private final Matmul<Object> matmul;
    private final Gemv<Object> gemv;
    private final Reduction<Object> dot;
    private final Reduction<Object> peak;
    private final Elementwise<Object> scale;

    Blas(RoutineContext context) {
        Unblocked plain = new Unblocked(context);
        this.context = context;
        this.transposer = new Transposer(context);
        this.cholesky = context.fusedOr(BlockKernel.Op.CHOLESKY, () -> (a, b, out, pivot) -> plain.cholesky(a));
        this.lu = context.fusedOr(BlockKernel.Op.LU, () -> (a, b, out, pivot) -> plain.lu(a, out));
        this.substitute = context.fusedOr(BlockKernel.Op.SUBSTITUTE, () -> plain::substitute);
        this.interchange =
                context.fusedOr(BlockKernel.Op.INTERCHANGE, () -> (a, b, out, pivot) -> plain.interchange(a, b));
        this.matmul = MatmulFamily.serial(context.factory, context.storage);
        this.gemv = GemvFamily.kernel(context.factory, context.storage, Workers.NONE);
        this.dot = context.reduction(Reduction.Op.DOT);
        this.scale = context.map(MapOperation.SCALE);
        Reduction<Object> max = context.reduction(Reduction.Op.MAX);
        Reduction<Object> min = context.reduction(Reduction.Op.MIN);
        this.peak = Objects.requireNonNullElse(
                context.factory.loadOptional(Reduction.Fused.PEAK, context.storage),
                (a, i, b, j, n) -> Math.max(max.reduce(a, i, b, j, n), -min.reduce(a, i, b, j, n)));
    }

    /** Writes {@code c = alpha·a·b + beta·c}. */
    void multiply(double alpha, Block a, Block b, double beta, Block c) {
        if (b.stride() == 1 && c.stride() == 1) {
            gemv(alpha, a, b, beta, c);
        } else {
            multiply(alpha, a, b, b.stride(), 1, beta, c);
        }
    }

    /** Writes {@code c = a·bᵀ}. */
    void multiplyTransposed(Block a, Block b, Block c) {
        multiply(1, a, b, 1, b.stride(), 0, c);
    }

    private void multiply(double alpha, Block a, Block b, long bRow, long bCol, double beta, Block c) {
        try (Gemm<Object> gemm = Gemm.borrow(c.rows(), (int) a.cols(), (int) c.cols())) {
            matmul.multiply(gemm.a(base(a), a.offset(), a.stride(), 1)
                    .b(base(b), b.offset(), bRow, bCol)
                    .c(base(c), c.offset(), c.stride())
                    .scaled(alpha, beta));
        }
    }

    /** Writes {@code y = alpha·a·x + beta·y}, for vectors without gaps. */
    void gemv(double alpha, Block a, Block x, double beta, Block y) {
        gemv.multiply(
                a.rows(),
                (int) a.cols(),
                base(a),
                a.offset(),
                a.stride(),
                base(x),
                x.offset(),
                base(y),
                y.offset(),
                alpha,
                beta);
    }

    /** Replaces x by the solution of a triangular system. */
    void substitute(Triangle kind, Block t, Block x) {
        int n = x.rows();
        if (n <= Unblocked.LEAF) {
            for (long col = 0; col < x.cols(); col += PIECE) {
                substitute.run(x.part(0, col, n, Math.min(x.cols() - col, PIECE)), t, t, kind.ordinal());
            }
            return;
        }
        int half = Math.ceilDiv(n, 2 * Unblocked.LEAF) * Unblocked.LEAF;
        int first = kind == Triangle.UPPER ? half : 0;
        int second = half - first;
        Block solved = x.part(first, 0, first == 0 ? half : n - half, x.cols());
        Block rest = x.part(second, 0, n - solved.rows(), x.cols());
        substitute(kind, t.part(first, first, solved.rows(), solved.rows()), solved);
        multiply(-1, t.part(second, first, rest.rows(), solved.rows()), solved, 1, rest);
        substitute(kind, t.part(second, second, rest.rows(), rest.rows()), rest);
    }

    /** Exchanges each row of a in turn with the one that lies as far below it as its pivot says. */
    void interchange(Block a, Block pivots) {
        for (long col = 0; col < a.cols(); col += PIECE) {
            interchange.run(a.part(0, col, a.rows(), Math.min(a.cols() - col, PIECE)), pivots, a, 0);
        }
    }

    /** Returns the greatest magnitude in a row, from one column up to another. */
    double peak(Block a, int row, long from, long to) {
        return from == to ? 0 : peak.reduce(base(a), a.at(row, from), base(a), a.at(row, from), to - from);
    }

    /** Returns whether a matrix without gaps has only finite elements. */
    boolean isFinite(Block a) {
        long length = a.rows() * a.cols();
        return Double.isFinite(squares(a, length))
                || LongStream.range(0, length).allMatch(i -> Double.isFinite(context.get(a, 0, i)));
    }

    /** Returns the sum of the squares of so many elements from the start of a block. */
    double squares(Block vector, long length) {
        return dot.reduce(base(vector), vector.offset(), base(vector), vector.offset(), length);
    }

    void scale(Block row, double factor) {
        scale.map(base(row), row.offset(), base(row), row.offset(), base(row), row.offset(), row.cols(), factor, 0);
    }

    private Object base(Block block) {
        return context.base(block);
    }
}
