package dev.himada.ops.topk;

import static dev.himada.ops.score.RowScores.GROUP_QUERIES;

import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A group of queries as a {@link Screen} holds them, and how they are to be screened. */
public final class PackedQueries {
    static final int BYTE_ROWS = 1;
    static final int STORED_NORMS = 2;

    /** Only the best row is wanted, so each lower bound is a threshold at once. */
    static final int BEST_ONLY = 4;

    /** The rows stay in cache, so it is the next group of queries that is worth prefetching. */
    static final int FEW_ROWS = 8;

    /** No kernel copies more rows beside the queries at once. */
    private static final int STRIP_ROWS = 16;

    /** The rows of the panels: the queries, a strip of rows, and a centre. */
    private static final int PANEL_ROWS = GROUP_QUERIES + STRIP_ROWS + 1;

    /** The ordinal of the {@link dev.himada.api.Metric}. */
    public int metric;

    public int count;
    public int flags;
    private @Nullable Memory panels;

    /** Returns the kernel's own scratch, in native memory. */
    public Memory panels() {
        return Objects.requireNonNull(panels);
    }

    void reserve(Element element, int cols) {
        long length = PANEL_ROWS * (cols + 32L) + 2 * GROUP_QUERIES;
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
