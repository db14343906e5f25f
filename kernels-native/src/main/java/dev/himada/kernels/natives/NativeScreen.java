package dev.himada.kernels.natives;

import dev.himada.internal.memory.Memory;
import dev.himada.ops.topk.PackedQueries;
import dev.himada.ops.topk.Screen;
import dev.himada.ops.topk.Survivors;

/** The calls into the C screen. */
record NativeScreen(long packer, long kernel) implements Screen {
    @Override
    public void pack(Memory queries, long offset, long stride, int cols, PackedQueries packed, Survivors survivors) {
        call(packer, queries, offset, stride, cols, 0, packed, survivors);
    }

    @Override
    public int screen(
            Memory rows, long offset, long stride, int cols, int count, PackedQueries packed, Survivors survivors) {
        return call(kernel, rows, offset, stride, cols, count, packed, survivors);
    }

    private static int call(
            long function,
            Memory matrix,
            long offset,
            long stride,
            int cols,
            int rows,
            PackedQueries packed,
            Survivors survivors) {
        return Calls.Screen.call(
                function,
                packed.panels(),
                matrix,
                offset,
                stride,
                cols,
                rows,
                survivors.ids,
                survivors.idsSegment,
                survivors.values,
                survivors.valuesSegment,
                packed.metric,
                packed.count,
                packed.flags);
    }
}
