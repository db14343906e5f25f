package dev.himada.ops.attention;

import dev.himada.internal.encoding.RowReader;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.analytics.Block;
import dev.himada.ops.analytics.Routine;
import dev.himada.ops.analytics.RoutineContext;
import dev.himada.ops.analytics.RowRoutines;
import dev.himada.ops.gemm.Blocking;
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.gemm.Tiles;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.rows.RowwiseFamily;

/**
 * Packs the keys and values of a head once, and takes a few queries at a time through both products and the softmax. Their
 * weights stay in cache and are never all held, so memory grows only linearly with the length.
 */
final class BlockedAttention implements Attention {
    /** The queries in a block. Their weights for a few thousand keys fit the second-level cache. */
    private static final int QUERIES = 48;

    /** The multiply-adds of each query in one call of the tiles, whose panels then stay in cache for all of the block. */
    private static final int PANEL_ELEMENTS = 1 << 15;

    private static final int[] NO_INDICES = {};

    private final RoutineContext context;
    private final Tiles<Object> tiles;
    private final Rowwise<Object> softmax;
    private final Reduction<Object> sum;
    private final Routine rowSums;
    private final int width;

    BlockedAttention(RoutineContext context) {
        this.context = context;
        this.tiles = context.factory.load(Tiles.Op.MATMUL, context.storage);
        this.softmax = RowwiseFamily.kernel(context.factory, Rowwise.Op.SOFTMAX, context.storage);
        this.sum = context.reduction(Reduction.Op.SUM);
        this.rowSums = RowRoutines.sums(new RoutineContext(context.factory, context.storage, Workers.NONE));
        this.width = tiles.columns();
    }

    @Override
    public void attend(Block q, Block k, Block v, Sequences sequences, double scale, Block out) {
        attend(q, k::part, v::part, sequences, scale, out, context.workersFor(q, k, v, out));
    }

    @Override
    public void attend(Block q, EncodedRows k, EncodedRows v, Sequences sequences, double scale, Block out) {
        attend(
                q,
                widening(k),
                widening(v),
                sequences,
                scale,
                out,
                context.workersFor(q, Block.of(k), Block.of(v), out));
    }

    /** Gives the keys or the values of one head in one sequence. */
    private interface Heads {
        Block part(long row, long col, long rows, long cols);
    }

    /** Widens one head at a time, so that a narrow cache is never held whole in f32. */
    private static Heads widening(EncodedRows cache) {
        return (first, col, rows, cols) -> {
            RowReader reader = RowReader.of(new EncodedRows(
                    cache.format(),
                    cache.memory(),
                    cache.offset() + first * cache.stride() + col * Short.BYTES,
                    cache.stride(),
                    (int) rows,
                    (int) cols,
                    null,
                    null,
                    null));
            float[] row = new float[(int) cols];
            float[] head = new float[Math.toIntExact(rows * cols)];
            for (int i = 0; i < rows; i++) {
                reader.read(i, row);
                System.arraycopy(row, 0, head, i * row.length, row.length);
            }
            return Block.dense(Memory.of(head), (int) rows, cols);
        };
    }

    private void attend(Block q, Heads k, Heads v, Sequences sequences, double scale, Block out, Workers workers) {
        int heads = sequences.heads();
        int count = sequences.queries().length;
        if (out.cols() == 0 || q.rows() == 0) {
            return;
        }
        int[] queryStarts = starts(sequences.queries());
        int[] keyStarts = starts(sequences.keys());
        // With fewer heads than would keep the threads busy, each head's blocks are dealt out in turn among several
        // parts.
        int threads = workers.threads();
        int splits = threads == 1
                ? 1
                : (int) Math.min(Math.ceilDiv(2L * threads, (long) heads * count), Math.ceilDiv(q.rows(), QUERIES));
        long depth = q.cols() / heads;
        long cols = out.cols() / heads;
        double workEach = (double) q.rows()
                * (keyStarts[count - 1] + sequences.keys()[count - 1])
                / count
                / count
                * (double) depth;
        workers.share((long) count * heads * splits, workEach, 1, (first, end) -> {
            AttentionScratch scratch = AttentionScratch.take(context.element, tiles.packsOffHeap());
            // The heads of a group follow each other, and share what is packed.
            long packed = -1;
            Block values = null;
            for (long part = first; part < end; part++) {
                int sequence = (int) (part / splits / heads);
                long head = part / splits % heads;
                int queries = sequences.queries()[sequence];
                int keys = sequences.keys()[sequence];
                int start = (int) (part % splits) * QUERIES;
                long shared = head / sequences.group();
                if (start >= queries) {
                    continue;
                } else if (values == null || packed != sequence * (long) heads + shared) {
                    packed = sequence * (long) heads + shared;
                    values = v.part(keyStarts[sequence], shared * cols, keys, cols);
                    pack(k.part(keyStarts[sequence], shared * depth, keys, depth), values, scratch);
                }
                for (long row = start; row < queries; row += (long) splits * QUERIES) {
                    int rows = (int) Math.min(queries - row, QUERIES);
                    long top = queryStarts[sequence] + row;
                    block(
                            q.part(top, head * depth, rows, depth),
                            values,
                            sequences.visible(sequence, (int) row),
                            sequences.causal(),
                            scale,
                            out.part(top, head * cols, rows, cols),
                            scratch);
                }
            }
            scratch.give();
        });
    }

    private static int[] starts(int[] lengths) {
        int[] starts = new int[lengths.length];
        for (int i = 1; i < starts.length; i++) {
            starts[i] = starts[i - 1] + lengths[i - 1];
        }
        return starts;
    }

    private void pack(Block keys, Block values, AttentionScratch scratch) {
        int n = keys.rows();
        scratch.reserve(padded(n) * keys.cols(), n * padded(values.cols()), (long) QUERIES * pitch(n));
        tiles.pack((int) keys.cols(), n, context.base(keys), keys.offset(), 1, keys.stride(), scratch.keys);
        tiles.pack(n, (int) values.cols(), context.base(values), values.offset(), values.stride(), 1, scratch.values);
    }

    private long padded(long columns) {
        return Math.ceilDiv(columns, width) * width;
    }

    /** An odd number of cache lines keeps the rows of the weights in different cache sets. */
    private static long pitch(int keys) {
        return (keys + 15L) / 32 * 32 + 16;
    }

    /** Computes a block of queries, of which the first sees {@code visible} keys. */
    private void block(
            Block q, Block values, int visible, boolean causal, double scale, Block out, AttentionScratch scratch) {
        int seen = causal ? visible + q.rows() - 1 : visible;
        Block weights = new Block(scratch.weights, 0, pitch(seen), q.rows(), seen);
        multiply(q, scratch.keys, q.cols(), scale, weights, scratch);
        for (int row = 0; causal && row < q.rows(); row++) {
            context.fill(weights, row, visible + row, seen, Double.NEGATIVE_INFINITY);
        }
        Object base = context.base(weights);
        softmax.apply(base, 0, weights.stride(), base, 0, weights.stride(), q.rows(), seen, null, 0, null, 0, 0);
        multiply(weights, scratch.values, values.rows(), 1, out, scratch);
        if (seen > visible && maybeNotFinite(out, 0)) {
            // A hidden value has a weight of 0, which makes a NaN of one that is not finite. The first query hides the
            // most, so it shows that. The queries before each such value are then multiplied again, by only the values
            // that they see.
            for (int first = 0, end = 1; end < q.rows(); end++) {
                if (maybeNotFinite(values, visible + end - 1)) {
                    multiply(
                            weights.part(first, 0, end - first, visible + end - 1),
                            scratch.values,
                            values.rows(),
                            1,
                            out.part(first, 0, end - first, out.cols()),
                            scratch);
                    first = end;
                }
            }
        }
        Block sums = Block.dense(scratch.weights, 1, out.rows());
        rowSums.run(out, out, NO_INDICES, sums);
        if (maybeNotFinite(sums, 0)) {
            for (int row = 0; row < out.rows(); row++) {
                undoOverflows(values.part(0, 0, causal ? visible + row : visible, values.cols()), out, row);
            }
        }
    }

    /** A mean of finite values is finite. It overflows only by rounding, and so only where the greatest number is as good a result. */
    private void undoOverflows(Block values, Block out, int row) {
        for (long col = 0; col < out.cols(); col++) {
            double result = context.get(out, row, col);
            boolean overflowed = Double.isInfinite(result);
            for (int key = 0; overflowed && key < values.rows(); key++) {
                overflowed = Double.isFinite(context.get(values, key, col));
            }
            if (overflowed) {
                context.set(
                        out, row, col, Math.copySign(context.element.precision().maxValue(), result));
            }
        }
    }

    boolean maybeNotFinite(Block matrix, int row) {
        Object base = context.base(matrix);
        return !Double.isFinite(sum.reduce(base, matrix.at(row, 0), base, matrix.at(row, 0), matrix.cols()));
    }

    /** Writes c = alpha·a·b, where b is the top left of a packed matrix that has {@code packedRows}. */
    private void multiply(Block a, Memory panels, long packedRows, double alpha, Block c, AttentionScratch scratch) {
        long nc = Math.max(width, PANEL_ELEMENTS / Math.min(a.cols(), Blocking.KC) / width * width);
        try (Gemm<Object> gemm = Gemm.borrow(a.rows(), (int) a.cols(), (int) c.cols())) {
            gemm.a(context.base(a), a.offset(), a.stride(), 1)
                    .panels(panels, 0, width, packedRows * width)
                    .c(context.base(c), c.offset(), c.stride())
                    .scaled(alpha, 0);
            for (long j = 0; j < gemm.n; j += nc) {
                for (long p = 0; p < gemm.k; p += Blocking.KC) {
                    tiles.multiply(gemm.blockOrWhole(0, p, j, gemm.m, Blocking.KC, nc), scratch.spare);
                }
            }
        }
    }
}
