package dev.himada.internal.device;

import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.Workers;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Rows of host memory, which are copied to and from dense memory.
 *
 * @param ids the rows to gather, from index {@code firstId}; null for rows in order
 */
@SuppressWarnings("ArrayRecordComponent") // The ids are the caller's, and are not copied.
public record Region(
        Memory memory,
        Element element,
        long offset,
        long stride,
        long rows,
        long cols,
        int @Nullable [] ids,
        int firstId) {
    /** Long enough to be worth a thread, and short enough not to hold up a safepoint. */
    private static final long PART_BYTES = 256 << 10;

    /** Returns rows of a kernel's operand, whose base is an array or a {@link Memory}. */
    public static Region of(Object base, Element element, long offset, long stride, long rows, long cols) {
        return new Region(element.memoryOf(base), element, offset, stride, rows, cols, null, 0);
    }

    public static Region vector(Object base, Element element, long offset, long length) {
        return of(base, element, offset, length, 1, length);
    }

    /** Returns the first {@code count} of the listed rows, or of all if there is no list. */
    public Region gather(int @Nullable [] listed, long count) {
        return new Region(memory, element, offset, stride, count, cols, listed, 0);
    }

    public Region rows(long first, long count) {
        return ids == null
                ? new Region(memory, element, offset + first * stride, stride, count, cols, null, 0)
                : new Region(memory, element, offset, stride, count, cols, ids, firstId + (int) first);
    }

    public Region cols(long first, long count) {
        return new Region(memory, element, offset + first, stride, rows, count, ids, firstId);
    }

    public long bytes() {
        return rows * cols * element.bytes();
    }

    /** Fills {@code dense} with this region's bytes, from byte {@code start} of it. */
    public void copyTo(MemorySegment dense, long start, Workers workers) {
        copy(dense, start, true, workers);
    }

    /** Writes all of {@code dense} to this region, from byte {@code start} of it. */
    public void copyFrom(MemorySegment dense, long start, Workers workers) {
        copy(dense, start, false, workers);
    }

    private void copy(MemorySegment dense, long start, boolean outward, Workers workers) {
        int size = element.bytes();
        long line = ids == null && stride == cols ? bytes() : cols * size;
        workers.unlessConfined(memory).run(dense.byteSize(), PART_BYTES, PART_BYTES, (first, end) -> {
            for (long at = first; at < end; ) {
                long row = (start + at) / line;
                long within = (start + at) % line;
                long count = Math.min(line - within, end - at);
                long source = ids == null ? row : ids[firstId + (int) row];
                long host = (offset + source * stride) * size + within;
                if (outward) {
                    MemorySegment.copy(memory.segment, host, dense, at, count);
                } else {
                    MemorySegment.copy(dense, at, memory.segment, host, count);
                }
                at += count;
            }
        });
    }
}
