package dev.himada.kernels.natives;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.internal.memory.Memory;
import dev.himada.ops.score.ScoreBlock;
import dev.himada.ops.score.ScoreTiles;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** The call into the C tiles of bulk scoring. Its segments are all ready-made, so it serves every type and storage. */
record NativeScoreTiles(MemorySegment kernel, int metric, boolean byteRows) implements ScoreTiles {
    private static final Linkage LINKAGE = new Linkage(float[].class);

    private static final class Downcall {
        static final MethodHandle HANDLE = Downcalls.link(
                Memory.class,
                FunctionDescriptor.ofVoid(
                        ADDRESS,
                        JAVA_LONG,
                        JAVA_LONG,
                        JAVA_LONG,
                        ADDRESS,
                        JAVA_LONG,
                        JAVA_LONG,
                        JAVA_LONG,
                        JAVA_LONG,
                        ADDRESS,
                        ADDRESS,
                        JAVA_INT,
                        JAVA_BOOLEAN));
    }

    @Override
    public void score(
            Memory queries,
            long queryOffset,
            long queryStride,
            int queryCount,
            Memory rows,
            long rowsOffset,
            long rowStride,
            int cols,
            int count,
            ScoreBlock block) {
        if (queries.array != null && rows.array != null && LINKAGE.useJni()) {
            Jni.score(
                    kernel.address(),
                    queries.array,
                    queryOffset,
                    queryStride,
                    queryCount,
                    rows.array,
                    rowsOffset,
                    rowStride,
                    cols,
                    count,
                    block.ids,
                    block.scores,
                    metric,
                    byteRows);
            return;
        }
        try {
            Downcall.HANDLE.invokeExact(
                    kernel.address(),
                    queries.pointer,
                    queryOffset,
                    queryStride,
                    (long) queryCount,
                    rows.pointer,
                    rowsOffset,
                    rowStride,
                    (long) cols,
                    (long) count,
                    block.idsSegment,
                    block.scoresSegment,
                    metric,
                    byteRows);
        } catch (Throwable e) {
            throw Downcalls.rethrow(e);
        }
    }
}
