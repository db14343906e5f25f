package dev.himada.ops.topk;

import static dev.himada.ops.score.RowScores.GROUP_QUERIES;

import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.internal.Shape;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.ScoreTrial;
import dev.himada.ops.score.SearchRequest;
import org.jspecify.annotations.Nullable;

/** Bounds from a matrix product in the queries' own type. They are so tight that little more than k rows survive. */
@SuppressWarnings("NullAway") // The screen is set each time that this leaves the pool.
public final class ProductBounds implements Bounds {
    private static final ScratchPool<ProductBounds> POOL =
            ScratchPool.shared(ProductBounds::new, bounds -> bounds.packed.free());

    /** With fewer queries, reading the rows takes longer than scoring them all. */
    public static final int LEAST_QUERIES = 6;

    private static final int MOST_COLS = 4096;
    private static final int MOST_K = 1024;

    /** The multiply-adds in one call: about 50 µs. */
    private static final int PRODUCTS_PER_CALL = 3_000_000;

    /** The height of every tile divides this. */
    private static final int TILE_ROWS = 12;

    private final PackedQueries packed = new PackedQueries();
    private Screen screen;
    private int blockRows;

    /** The bounds of one instruction set's screen. */
    private record OfScreen(Screen screen) implements Source {
        @Override
        public boolean applies(SearchRequest request, int queries, long rows) {
            return ProductBounds.applies(queries, request.corpus.cols(), rows, request.k);
        }

        @Override
        public Bounds open(SearchRequest request, int first, int count, Survivors survivors) {
            ProductBounds bounds = POOL.take();
            bounds.screen = screen;
            bounds.pack(request, first, count, survivors);
            return bounds;
        }
    }

    private ProductBounds() {}

    /** Returns the bounds of an instruction set's screen, or null if it has none. */
    public static @Nullable Source of(VariantFactory factory, Storage storage) {
        Screen screen = factory.loadOptional(Screen.Op.SCREEN, storage);
        return screen == null ? null : new OfScreen(screen);
    }

    /** Returns whether a variant that has these bounds uses them at a shape. */
    public static boolean appliesTo(Shape shape) {
        return applies(shape.m(), shape.k(), shape.n(), ScoreTrial.usualK(shape));
    }

    private static boolean applies(long queries, long cols, long rows, long k) {
        return queries >= LEAST_QUERIES && cols <= MOST_COLS && k <= MOST_K && Bounds.ruleOutEnough(cols, rows, k);
    }

    private void pack(SearchRequest request, int first, int count, Survivors survivors) {
        Corpus corpus = request.corpus;
        Metric metric = request.metric;
        int affordable = PRODUCTS_PER_CALL / GROUP_QUERIES / corpus.cols();
        blockRows = Math.clamp(affordable - affordable % TILE_ROWS, TILE_ROWS, Survivors.SCREEN_ROWS);
        packed.metric = metric.ordinal();
        packed.count = count;
        packed.flags = (corpus.bytes() ? PackedQueries.BYTE_ROWS : 0)
                | (metric == Metric.COSINE && corpus.norms() != null ? PackedQueries.STORED_NORMS : 0)
                | (request.k == 1 ? PackedQueries.BEST_ONLY : 0)
                | (corpus.candidates() <= 4 * GROUP_QUERIES ? PackedQueries.FEW_ROWS : 0);
        packed.reserve(request.exact.element(), corpus.cols());
        screen.pack(request.queries, request.offset(first), request.stride, corpus.cols(), packed, survivors);
    }

    @Override
    public int blockRows() {
        return blockRows;
    }

    @Override
    public void bound(SearchRequest request, RowBlock block, Survivors survivors) {
        Corpus corpus = request.corpus;
        System.arraycopy(block.ids, 0, survivors.ids, 0, block.size);
        Memory norms = (packed.flags & PackedQueries.STORED_NORMS) != 0 ? corpus.norms() : null;
        for (int i = 0; norms != null && i < block.size; i++) {
            survivors.values[Survivors.NORMS + i] =
                    request.exact.element().get(norms, corpus.normsOffset() + block.ids[i]);
        }
        survivors.size = screen.screen(
                corpus.memory(), corpus.offset(), corpus.stride(), corpus.cols(), block.size, packed, survivors);
    }

    @Override
    public void close() {
        screen = null;
        POOL.give(this);
    }
}
