package dev.himada.ops.score;

import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the calls of a {@link Screen} for one group of queries share. The C screen has its layout from {@code signatures.txt}. */
public final class ScreenBlock {
    /** The most rows in one call. */
    static final int ROWS = 48;

    /** Where the rows' stored norms go in {@link #values}, after a threshold for each query. */
    static final int NORMS = ScorePass.GROUP;

    /** Where the survivors start. Each is a query, a row id, a lower bound and an upper bound. */
    static final int SURVIVORS = NORMS + ROWS;

    static final int BYTE_ROWS = 1;
    static final int STORED_NORMS = 2;

    /** Only the best row is wanted, so each lower bound is a threshold at once. */
    static final int BEST_ONLY = 4;

    /** The rows stay in cache, so it is the next group of queries that is worth prefetching. */
    static final int FEW_ROWS = 8;

    /** No kernel copies more rows beside the queries at once. */
    private static final int STRIP_ROWS = 16;

    /** The rows of the panels: the queries, a strip of rows, and a centre. */
    private static final int PANEL_ROWS = ScorePass.GROUP + STRIP_ROWS + 1;

    public final double[] values = new double[SURVIVORS + 4 * ROWS * ScorePass.GROUP];
    public final MemorySegment valuesSegment = MemorySegment.ofArray(values);

    /** The ordinal of the {@link dev.himada.api.Metric}. */
    public int metric;

    public int queries;
    public int flags;
    private @Nullable Memory panels;

    /** Returns the kernel's own scratch, in native memory. */
    public Memory panels() {
        return Objects.requireNonNull(panels);
    }

    void reserve(Element element, int cols) {
        long length = PANEL_ROWS * (cols + 32L) + 2 * ScorePass.GROUP;
        if (panels == null || panels.segment.byteSize() < element.bytes(length)) {
            free();
            panels = Memory.offHeap(element, length);
        }
    }

    void free() {
        if (panels != null) {
            panels.free();
            panels = null;
        }
    }
}
