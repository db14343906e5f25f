package dev.himada.kernels.natives;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.encoded.RowScan;
import dev.himada.ops.encoded.ScanQueries;
import dev.himada.ops.score.ScoreBlock;
import dev.himada.ops.score.ScoreTiles;
import dev.himada.ops.score.Screen;
import dev.himada.ops.score.ScreenBlock;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** The calls into the C screen. Packing and screening have one signature, so that they are linked once. */
record NativeScreen(long packer, long kernel) implements Screen {
    private static final Linkage LINKAGE = new Linkage(float[].class);

    private static final class ScreenDowncall {
        static final MethodHandle HANDLE = Downcalls.link(
                Memory.class,
                FunctionDescriptor.of(
                        JAVA_INT, ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS, ADDRESS,
                        JAVA_INT, JAVA_INT, JAVA_INT));
    }

    @Override
    public void pack(Memory queries, long offset, long stride, int cols, ScreenBlock block) {
        call(packer, queries, offset, stride, cols, 0, null, block);
    }

    @Override
    public int screen(Memory rows, long offset, long stride, int cols, int count, ScoreBlock ids, ScreenBlock block) {
        return call(kernel, rows, offset, stride, cols, count, ids, block);
    }

    private static int call(
            long function,
            Memory matrix,
            long offset,
            long stride,
            long cols,
            long count,
            @Nullable ScoreBlock rows,
            ScreenBlock block) {
        return call(
                function,
                block.panels(),
                matrix,
                false,
                offset,
                stride,
                cols,
                count,
                rows,
                block.values,
                block.valuesSegment,
                block.metric,
                block.queries,
                block.flags);
    }

    /**
     * Calls any kernel of this signature. The queries are in Himada's own native memory.
     *
     * @param inBytes whether the offset counts bytes, so that an address can be added to it
     */
    static int call(
            long function,
            Memory queries,
            Memory matrix,
            boolean inBytes,
            long offset,
            long stride,
            long cols,
            long count,
            @Nullable ScoreBlock rows,
            double[] values,
            MemorySegment valuesSegment,
            int first,
            int second,
            int third) {
        try {
            if ((matrix.array != null || (inBytes && matrix.isOwn())) && LINKAGE.useJni()) {
                return Jni.screen(
                        function,
                        queries.pointer.address(),
                        matrix.array,
                        matrix.array == null ? matrix.pointer.address() + offset : offset,
                        stride,
                        cols,
                        count,
                        rows == null ? null : rows.ids,
                        values,
                        first,
                        second,
                        third);
            }
            MemorySegment ids = rows == null ? MemorySegment.NULL : rows.idsSegment;
            return (int) ScreenDowncall.HANDLE.invokeExact(
                    function,
                    queries.pointer,
                    matrix.pointer,
                    offset,
                    stride,
                    cols,
                    count,
                    ids,
                    valuesSegment,
                    first,
                    second,
                    third);
        } catch (Throwable e) {
            throw Downcalls.rethrow(e);
        } finally {
            Reference.reachabilityFence(matrix);
        }
    }

    /** The call into a C scan of encoded rows, which has the signature of the screen. */
    record Scan(long kernel) implements RowScan {

        @Override
        public void scan(
                ScanQueries queries, int query, ScoreTiles.Op sum, EncodedRows rows, int count, ScoreBlock block) {
            call(
                    kernel,
                    queries.offHeap(),
                    rows.memory(),
                    true,
                    rows.offset(),
                    rows.stride(),
                    rows.cols(),
                    count,
                    block,
                    block.scores,
                    block.scoresSegment,
                    sum.ordinal(),
                    queries.offset(query),
                    queries.sum(query));
        }
    }
}
