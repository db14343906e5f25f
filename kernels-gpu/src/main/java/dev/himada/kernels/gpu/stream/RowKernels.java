package dev.himada.kernels.gpu.stream;

import dev.himada.kernels.gpu.DeviceCode;
import dev.himada.ops.attention.Attention;
import dev.himada.ops.rows.Rowwise;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Launches the kernels of {@code rows.cl} and {@code attention.cl}, on matrices whose rows are contiguous. An absent buffer is 0. */
public final class RowKernels {
    private static final int NORM_EACH = DeviceCode.constant("NORM_EACH");
    private static final int TILE_QUERIES = DeviceCode.constant("TILE_QUERIES");
    private static final int VALUE_COLUMNS = DeviceCode.constant("VALUE_COLUMNS");

    private RowKernels() {}

    /** Copies rows in order, or those that some ids name. */
    public static void copy(GpuStream stream, Strided from, int @Nullable [] ids, Strided to, int rows, int cols) {
        int team = GpuKernels.team(cols, 4);
        long listed = ids == null ? 0 : stream.upload(MemorySegment.ofArray(ids));
        stream.launch(
                "copy_rows",
                Math.ceilDiv(rows, GpuKernels.GROUP / team),
                from.buffer(),
                from.offset(),
                from.rowStride(),
                listed,
                to.buffer(),
                to.offset(),
                to.rowStride(),
                rows,
                cols,
                team);
    }

    /** Queues softmax, layer norm or RMS norm of dense rows. */
    public static void byRow(
            GpuStream stream,
            Rowwise.Op op,
            long in,
            long out,
            long rows,
            long cols,
            long gain,
            long shift,
            double epsilon) {
        if (op == Rowwise.Op.SOFTMAX) {
            GpuKernels.softmax(stream, in, out, rows, cols);
            return;
        }
        int team = GpuKernels.team(cols, NORM_EACH);
        stream.launch(
                "standardize",
                Math.ceilDiv(rows, GpuKernels.GROUP / team),
                op == Rowwise.Op.LAYER_NORM ? 1 : 0,
                in,
                out,
                rows,
                cols,
                team,
                gain,
                shift,
                epsilon);
    }

    /** Takes the columns of all heads of q and of out. */
    public static void attend(
            GpuStream stream,
            Strided q,
            Strided k,
            Strided v,
            Attention.Sequences sequences,
            double scale,
            Strided out,
            long queryCols,
            long outCols) {
        IntStream.Builder described = IntStream.builder();
        for (int sequence = 0, query = 0, key = 0; sequence < sequences.queries().length; sequence++) {
            int queries = sequences.queries()[sequence];
            for (long done = 0; done < queries; done += TILE_QUERIES) {
                described
                        .add(query + (int) done)
                        .add((int) Math.min(queries - done, TILE_QUERIES))
                        .add(key)
                        .add(sequences.visible(sequence, (int) done));
            }
            query += queries;
            key += sequences.keys()[sequence];
        }
        int[] tiles = described.build().toArray();
        int heads = sequences.heads();
        int cols = Math.toIntExact(outCols / heads);
        stream.launch(
                "attention",
                (long) tiles.length / 4 * heads * Math.ceilDiv(cols, VALUE_COLUMNS),
                stream.upload(MemorySegment.ofArray(tiles)),
                heads,
                sequences.group(),
                Math.toIntExact(queryCols / heads),
                cols,
                sequences.causal() ? 1 : 0,
                scale,
                q.buffer(),
                q.offset(),
                q.rowStride(),
                k.buffer(),
                k.offset(),
                k.rowStride(),
                v.buffer(),
                v.offset(),
                v.rowStride(),
                out.buffer(),
                out.offset(),
                out.rowStride());
    }
}
