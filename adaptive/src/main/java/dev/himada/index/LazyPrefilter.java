package dev.himada.index;

import dev.himada.api.Encoding;
import dev.himada.internal.encoding.Prefilter;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The prefilter of a segment's first rows. Searches extend it a little at a time, so that adding rows is only a copy. Nobody
 * waits for it, because a row that it does not cover can always be scored in full.
 */
final class LazyPrefilter {
    /** The searches that do not try again after there was no memory for a prefilter. */
    private static final int PAUSE = 256;

    /** A prefilter whose native memory is freed when the last of its users lets go. */
    static final class Codes implements AutoCloseable {
        final Prefilter prefilter;

        /** The rows that have been encoded, and never change again. */
        volatile int covered;

        private final AtomicInteger users = new AtomicInteger(1);

        private Codes(Prefilter prefilter) {
            this.prefilter = prefilter;
        }

        @Override
        public void close() {
            if (users.decrementAndGet() == 0) {
                prefilter.rows().memory().free();
            }
        }
    }

    private final int mostRows;
    private final AtomicReference<@Nullable Codes> current = new AtomicReference<>();
    private final AtomicBoolean extending = new AtomicBoolean();
    private volatile boolean closed;
    private int paused;

    LazyPrefilter(int mostRows) {
        this.mostRows = mostRows;
    }

    /** Returns the codes, which the caller must close, if there are any. */
    @Nullable
    Codes acquire() {
        Codes codes = current.get();
        return codes != null && codes.users.getAndUpdate(users -> users == 0 ? 0 : users + 1) > 0 ? codes : null;
    }

    /** Encodes at most {@code budget} more rows, unless another thread is at it, and returns how many. */
    int extend(Segment<?, ?> segment, int cols, int budget) {
        Codes known = current.get();
        if (budget == 0 || closed || (known != null && known.covered >= segment.count()) || extending.getAndSet(true)) {
            return 0;
        }
        try {
            reserve(segment, cols);
            return encode(segment, budget);
        } finally {
            extending.set(false);
        }
    }

    /** Starts again if the segment has outgrown the codes. The new ones also follow the rows' new directions. */
    private void reserve(Segment<?, ?> segment, int cols) {
        Codes known = current.get();
        int count = segment.count();
        if (known != null && known.prefilter.rows().rows() >= count) {
            return;
        } else if (paused > 0) {
            paused--;
            return;
        }
        try {
            int capacity = Math.min(count + count / 2, mostRows);
            replace(new Codes(Prefilter.blank(segment::read, count, capacity, cols, Encoding.INT8)));
        } catch (OutOfMemoryError e) {
            paused = PAUSE;
        }
        if (closed) {
            replace(null);
        }
    }

    private int encode(Segment<?, ?> segment, int budget) {
        try (Codes codes = acquire()) {
            if (codes == null) {
                return 0;
            }
            int from = codes.covered;
            int count =
                    Math.clamp(Math.min(segment.count(), codes.prefilter.rows().rows()) - from, 0, budget);
            for (int row = from; row < from + count; row++) {
                codes.prefilter.set(segment::read, row);
            }
            codes.covered = from + count;
            return count;
        }
    }

    void close() {
        closed = true;
        replace(null);
    }

    private void replace(@Nullable Codes codes) {
        Codes old = current.getAndSet(codes);
        if (old != null) {
            old.close();
        }
    }
}
