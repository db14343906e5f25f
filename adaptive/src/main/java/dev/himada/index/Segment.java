package dev.himada.index;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The pages of a range of ids. A row's <em>position</em> is its id less the first. A page that is dropped leaves a gap.
 *
 * @param count the length of the range, gaps included
 * @param prefilter is shared by all versions of the segment
 */
record Segment<K, V>(long first, int count, int live, List<Page<K, V>> pages, LazyPrefilter prefilter) {

    static <K, V> Segment<K, V> empty(long first, int mostRows) {
        return new Segment<>(first, 0, 0, List.of(), new LazyPrefilter(mostRows));
    }

    long end() {
        return first + count;
    }

    /** Returns whether most of the prefilter stands for rows that are gone. */
    boolean sparse() {
        return 2L * live < count;
    }

    int indexOfPage(long id) {
        return Page.locate(pages, page -> page.first, id);
    }

    Page<K, V> page(long id) {
        return pages.get(indexOfPage(id));
    }

    /** Replaces a page by a later version, or appends one. */
    Segment<K, V> with(int index, Page<K, V> page) {
        List<Page<K, V>> changed = new ArrayList<>(pages);
        int liveBefore = 0;
        if (index == pages.size()) {
            changed.add(page);
        } else {
            liveBefore = changed.set(index, page).live;
        }
        if (page.live == 0) {
            changed.remove(index);
        }
        return new Segment<>(
                first, Math.max(count, (int) (page.end() - first)), live + page.live - liveBefore, changed, prefilter);
    }

    /**
     * Copies the vector at a position. A gap reads as NaN, which a prefilter never rules out, because older snapshots
     * share the prefilter and still have rows there.
     */
    void read(int position, float[] to) {
        int index = indexOfPage(first + position);
        if (index >= 0 && first + position < pages.get(index).end()) {
            pages.get(index).read(first + position, to);
        } else {
            Arrays.fill(to, Float.NaN);
        }
    }

    /** Returns the positions of the live rows that a filter accepts, or null to mean every position. */
    @Nullable
    BitSet accepted(@Nullable Predicate<? super V> filter) {
        if (filter == null && live == count) {
            return null;
        }
        BitSet accepted = new BitSet(count);
        for (Page<K, V> page : pages) {
            int offset = (int) (page.first - first);
            if (filter == null) {
                accepted.set(offset, offset + page.count);
                page.clearRemoved(accepted, offset);
                continue;
            }
            for (int i = page.nextLive(0); i < page.count; i = page.nextLive(i + 1)) {
                if (filter.test(page.row(i).value())) {
                    accepted.set(offset + i);
                }
            }
        }
        return accepted;
    }
}
