package dev.himada.ops.score;

import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.encoding.Prefilter;
import dev.himada.internal.memory.Corpus;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The queries and the corpus of a {@link ScoreTrial}, and the reference for each score. */
public interface ScoreCase {

    Operand queries();

    Corpus corpus();

    default @Nullable Prefilter prefilter() {
        return null;
    }

    /** Returns the operands that a kernel must leave as they are. */
    List<Operand> operands();

    /** Returns a number that two pairs share if they hold the same values. */
    long likeness(int query, int id);

    /** Returns the right scores for a row that the filter accepts. */
    Expected expected(int query, int id);

    /** Returns how many rows a corpus of so many candidates is to have. More than that means that it lists its candidates. */
    static int rows(int candidates, Scratch scratch) {
        return scratch.choose(3) == 1 ? candidates + 1 + scratch.choose(9) : candidates;
    }

    /** Returns a corpus with so many candidates, and at times a filter. */
    static Corpus narrowed(Corpus all, int candidates, Scratch scratch) {
        Corpus listed = candidates < all.rows() ? all.withIds(ids(candidates, all.rows(), scratch), candidates) : all;
        return listed.withFilter(scratch.choose(3) == 1 ? filter(all.rows(), scratch) : null);
    }
    /** Returns runs of consecutive ids, in any order and with repeats, and then one that must not be read. */
    private static int[] ids(int candidates, int count, Scratch scratch) {
        int[] ids = new int[candidates + 1];
        for (int i = 0; i < candidates; i++) {
            ids[i] = i > 0 && scratch.choose(3) != 0 ? (ids[i - 1] + 1) % count : scratch.choose(count);
        }
        ids[candidates] = -1;
        return ids;
    }

    /** Returns a filter that passes none, a third, two thirds or all of the rows, and some ids beyond them. */
    private static BitSet filter(int count, Scratch scratch) {
        BitSet filter = new BitSet();
        int thirds = (1 + scratch.choose(6)) % 4;
        for (int id = 0; id < count + 2; id++) {
            filter.set(id, scratch.choose(3) < thirds);
        }
        return filter;
    }
}
