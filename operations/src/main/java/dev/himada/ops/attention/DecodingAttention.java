package dev.himada.ops.attention;

import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.RowFormat;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.analytics.Block;
import dev.himada.ops.analytics.RoutineContext;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import org.jspecify.annotations.Nullable;

/**
 * Attention for a few queries, which would not repay packing the keys. Each key and value is read once for all the queries that share
 * it. Threads take ranges of the keys, whose results are then weighed together. Other calls go to {@link BlockedAttention}.
 */
final class DecodingAttention implements Attention {
    /** The most tokens that each take a pass of their own. */
    private static final int PASSES = 4;

    /** The same for a narrow cache, which would have to be widened as well as packed. */
    private static final int NARROW_PASSES = 16;

    /** The most tokens that share one pass. */
    private static final int SHARING_TOKENS = 64;

    /** Several tokens are packed unless there are this many keys for each. */
    private static final int KEYS_PER_TOKEN = 16;

    private final RoutineContext context;
    private final BlockedAttention blocked;
    private final Elementwise<Object> axpy;
    private final @Nullable KeyScan full;
    private final @Nullable KeyScan f16;
    private final @Nullable KeyScan bf16;

    DecodingAttention(RoutineContext context) {
        this.context = context;
        this.blocked = new BlockedAttention(context);
        this.axpy = context.map(MapOperation.AXPY);
        this.full = context.factory.loadOptional(KeyScan.Op.ATTEND, context.storage);
        this.f16 = context.factory.loadOptional(KeyScan.Op.ATTEND_F16, context.storage);
        this.bf16 = context.factory.loadOptional(KeyScan.Op.ATTEND_BF16, context.storage);
    }

    @Override
    public void attend(Block q, Block k, Block v, Sequences sequences, double scale, Block out) {
        if (full == null
                || !suits(q, sequences, out, PASSES)
                || !decode(new Cache(full, k, v, 1), q, sequences, scale, out)) {
            blocked.attend(q, k, v, sequences, scale, out);
        }
    }

    @Override
    public void attend(Block q, EncodedRows k, EncodedRows v, Sequences sequences, double scale, Block out) {
        KeyScan scan = k.format() == RowFormat.F16 ? f16 : bf16;
        if (scan == null
                || !suits(q, sequences, out, NARROW_PASSES)
                || !decode(new Cache(scan, Block.of(k), Block.of(v), Short.BYTES), q, sequences, scale, out)) {
            blocked.attend(q, k, v, sequences, scale, out);
        }
    }

    private boolean suits(Block q, Sequences sequences, Block out, int passes) {
        int tokens = out.rows();
        return sequences.queries().length == 1
                && context.element.bytes(q.cols() / sequences.heads()) <= KeyScan.QUERY_BYTES
                && out.cols() > 0
                && tokens > 0
                && tokens <= (tokensShareKeys(sequences) ? SHARING_TOKENS : passes)
                && (tokens == 1 || tokens * KEYS_PER_TOKEN <= sequences.keys()[0]);
    }

    /** Returns whether the queries that read a head of keys together are the tokens, rather than one token's group of heads. */
    private static boolean tokensShareKeys(Sequences sequences) {
        return sequences.group() == 1 && !sequences.causal();
    }

    /** Keys and values, and their kernel. A column lies {@code step} after the one before. */
    private record Cache(KeyScan scan, Block k, Block v, int step) {
        /** Returns whether the rows have no gaps, or the keys and values fill each other's. */
        boolean isCompact() {
            return Math.max(k.stride(), v.stride()) <= (k.cols() + v.cols()) * step;
        }

        Block part(Block matrix, int heads, int head, long first, long keys) {
            long cols = matrix.cols() / heads;
            return matrix.part(first, head * cols * step, keys, cols);
        }
    }

    /** Returns false if a result may have overflowed on the way. */
    private boolean decode(Cache cache, Block q, Sequences sequences, double scale, Block out) {
        int together = tokensShareKeys(sequences) ? q.rows() : 1;
        for (int token = 0; token < q.rows(); token += together) {
            pass(
                    cache,
                    q.part(token, 0, together, q.cols()),
                    sequences,
                    sequences.visible(0, token),
                    scale,
                    out.part(token, 0, together, out.cols()));
        }
        for (int token = 0; token < q.rows(); token++) {
            if (blocked.maybeNotFinite(out, token)) {
                return false;
            }
        }
        return true;
    }

    /** Returns the rows of q or out that belong to a head of the keys. */
    private static Block ofHead(Block tokens, Sequences sequences, int head) {
        long cols = tokens.cols() / sequences.heads();
        int group = sequences.group();
        return group == 1
                ? tokens.part(0, head * cols, tokens.rows(), cols)
                : new Block(tokens.memory(), tokens.at(0, head * cols * group), cols, group, cols);
    }

    private void pass(Cache cache, Block q, Sequences sequences, int keys, double scale, Block out) {
        int heads = sequences.heads() / sequences.group();
        int queries = q.rows() * sequences.group();
        Workers workers =
                context.workersFor(q, cache.k, cache.v).unlessBrief((double) keys * q.rows() * (double) q.cols());
        long range = Math.ceilDiv(keys, (long) KeyScan.KEYS * workers.threads()) * KeyScan.KEYS;
        int ranges = (int) Math.ceilDiv(keys, range);
        // A spare row keeps the states of two ranges, which two threads write, off each other's cache lines.
        int rowsEach = heads * queries + 1;
        Block states = context.scratch(ranges * rowsEach, KeyScan.TOTALS + out.cols() / sequences.heads());
        for (int row = 0; row < states.rows(); row++) {
            context.set(states, row, 0, -context.element.precision().maxValue());
        }
        // A unit is one head in one range. The heads of a key lie side by side, so a thread takes its heads through a
        // few keys at a time.
        workers.share((long) ranges * heads, 1, 1, (firstUnit, endUnit) -> {
            for (long r = firstUnit / heads; r * heads < endUnit; r++) {
                for (long key = r * range, end = Math.min(keys, key + range); key < end; key += KeyScan.KEYS) {
                    long count = Math.min(end - key, KeyScan.KEYS);
                    for (int head = (int) Math.max(0, firstUnit - r * heads);
                            head < Math.min(heads, endUnit - r * heads);
                            head++) {
                        cache.scan.scan(
                                ofHead(q, sequences, head),
                                cache.part(cache.k, heads, head, key, count),
                                cache.part(cache.v, heads, head, key, count),
                                scale,
                                states.part(r * rowsEach + (long) head * queries, 0, queries, states.cols()),
                                cache.isCompact() ? head : -1);
                    }
                }
            }
        });
        for (int row = 0; row < heads * queries; row++) {
            Block own =
                    new Block(states.memory(), states.at(row, 0), rowsEach * states.stride(), ranges, states.cols());
            join(own, ofHead(out, sequences, row / queries), row % queries);
        }
    }

    /** Writes a query's result, from its state in each range. */
    private void join(Block states, Block out, int row) {
        double greatest = Double.NEGATIVE_INFINITY;
        for (int r = 0; r < states.rows(); r++) {
            greatest = Math.max(greatest, context.get(states, r, 0));
        }
        double total = 0;
        for (int r = 0; r < states.rows(); r++) {
            context.set(states, r, 1, context.get(states, r, 1) * Math.exp(context.get(states, r, 0) - greatest));
            total += context.get(states, r, 1);
        }
        context.fill(out, row, 0, out.cols(), 0);
        Object to = context.base(out);
        for (int r = 0; r < states.rows(); r++) {
            axpy.map(
                    context.base(states),
                    states.at(r, KeyScan.TOTALS),
                    to,
                    out.at(row, 0),
                    to,
                    out.at(row, 0),
                    out.cols(),
                    context.element.round(context.get(states, r, 1) / total),
                    0);
        }
    }
}
