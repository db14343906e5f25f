package dev.himada.kernels.natives;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.ops.score.ScoreBlock;
import dev.himada.ops.score.Screen;
import dev.himada.ops.score.ScreenBlock;
import dev.himada.spi.memory.Memory;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** The calls into the C screen. Packing and screening have one signature, so that they are linked once. */
record NativeScreen(long packer, long kernel) implements Screen {
    private static final Linkage LINKAGE = new Linkage(float[].class);
    private static final int[] NO_IDS = {};

    private static final class ScreenDowncall {
        static final MethodHandle HANDLE = Downcalls.link(
                Memory.class,
                FunctionDescriptor.of(
                        JAVA_INT, ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS, ADDRESS,
                        JAVA_INT, JAVA_INT, JAVA_INT));
    }

    @Override
    public void pack(Memory queries, long offset, long stride, int cols, ScreenBlock block) {
        call(packer, queries, offset, stride, cols, 0, NO_IDS, MemorySegment.NULL, block);
    }

    @Override
    public int screen(Memory rows, long offset, long stride, int cols, int count, ScoreBlock ids, ScreenBlock block) {
        return call(kernel, rows, offset, stride, cols, count, ids.ids, ids.idsSegment, block);
    }

    private static int call(
            long function,
            Memory matrix,
            long offset,
            long stride,
            long cols,
            long count,
            int[] ids,
            MemorySegment idsSegment,
            ScreenBlock block) {
        if (matrix.array != null && LINKAGE.useJni()) {
            return Jni.screen(
                    function,
                    block.panels().pointer.address(),
                    matrix.array,
                    offset,
                    stride,
                    cols,
                    count,
                    ids,
                    block.values,
                    block.metric,
                    block.queries,
                    block.flags);
        }
        try {
            return (int) ScreenDowncall.HANDLE.invokeExact(
                    function,
                    block.panels().pointer,
                    matrix.pointer,
                    offset,
                    stride,
                    cols,
                    count,
                    idsSegment,
                    block.valuesSegment,
                    block.metric,
                    block.queries,
                    block.flags);
        } catch (Throwable e) {
            throw Downcalls.rethrow(e);
        }
    }
}
