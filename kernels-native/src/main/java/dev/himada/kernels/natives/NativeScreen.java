package dev.himada.kernels.natives;

import dev.himada.internal.memory.Memory;
import dev.himada.ops.topk.PackedSearch;
import dev.himada.ops.topk.Screen;
import dev.himada.ops.topk.Survivors;

/** The call into a C screen. */
record NativeScreen(long kernel) implements Screen {
    @Override
    public int screen(
            Memory matrix,
            long offset,
            long stride,
            int cols,
            int rows,
            int firstQuery,
            int queries,
            PackedSearch packed,
            Survivors survivors) {
        return Calls.Screen.call(
                kernel,
                packed.scratch(),
                matrix,
                offset,
                stride,
                cols,
                rows,
                survivors.ids,
                survivors.idsSegment,
                survivors.values,
                survivors.valuesSegment,
                firstQuery,
                queries,
                packed.flags);
    }
}
