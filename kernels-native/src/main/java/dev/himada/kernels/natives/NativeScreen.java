package dev.himada.kernels.natives;

import dev.himada.internal.memory.Memory;
import dev.himada.ops.score.ScoreBlock;
import dev.himada.ops.score.Screen;
import dev.himada.ops.score.ScreenBlock;
import java.lang.foreign.MemorySegment;

/** The calls into the C screen. */
record NativeScreen(long packer, long kernel) implements Screen {
    /** Packing reads no ids. */
    private static final int[] NO_IDS = {};

    private static final MemorySegment NO_IDS_SEGMENT = MemorySegment.ofArray(NO_IDS);

    @Override
    public void pack(Memory queries, long offset, long stride, int cols, ScreenBlock block) {
        Calls.Screen.call(
                packer,
                block.panels(),
                queries,
                offset,
                stride,
                cols,
                0,
                NO_IDS,
                NO_IDS_SEGMENT,
                block.values,
                block.valuesSegment,
                block.metric,
                block.queries,
                block.flags);
    }

    @Override
    public int screen(Memory rows, long offset, long stride, int cols, int count, ScoreBlock ids, ScreenBlock block) {
        return Calls.Screen.call(
                kernel,
                block.panels(),
                rows,
                offset,
                stride,
                cols,
                count,
                ids.ids,
                ids.idsSegment,
                block.values,
                block.valuesSegment,
                block.metric,
                block.queries,
                block.flags);
    }
}
