package dev.himada.ops.topk;

import dev.himada.api.Metric;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.RowScores;
import dev.himada.ops.score.SearchRequest;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Bounds from the matrix product of a {@link Screen}. */
@SuppressWarnings("NullAway") // The screen is set each time that this leaves the pool.
final class ProductBounds implements Bounds {
    private static final ScratchPool<ProductBounds> POOL =
            ScratchPool.shared(ProductBounds::new, bounds -> bounds.packed.free());

    /** The multiply-adds of words in one call: about 50 µs. */
    private static final int PRODUCTS_PER_CALL = 3_200_000;

    /** The height of every register tile divides this. */
    private static final int TILE_QUERIES = 12;

    // Limits on the products that each vector which comes from memory takes part in.
    private static final int FEW_PRODUCTS = 64;
    private static final int MOST_PRODUCTS_TO_GUESS = 256;

    private final PackedSearch packed = new PackedSearch();

    private Screen screen;

    /** The rows of a prefilter, if they stand in for the corpus's. */
    private @Nullable EncodedRows codes;

    private int queries;
    private int queriesPerCall;

    /** The size of the block, which the sweep may use for other rows between two calls. */
    private int rows;

    private int blocks;

    /** The search that the scratch was last laid out for, whose later groups can use the same centring and the same packed rows. */
    private long search;

    private Screen.Op op;
    private int directions;

    private ProductBounds() {}

    /** Borrows an instance, and packs {@code count} of a request's queries, from query {@code first} on. */
    static Bounds open(ScreenSource source, SearchRequest request, int first, int count, Survivors survivors) {
        ProductBounds bounds = POOL.take();
        bounds.screen = source.screen();
        bounds.codes = source.codes(request);
        bounds.queries = count;
        bounds.blocks = 0;
        if (bounds.search == request.serial && bounds.op == source.op()) {
            bounds.packed.flags |= PackedSearch.KEPT;
        } else {
            bounds.prepare(source, request);
        }
        survivors.ids[Survivors.METRIC] = request.metric.ordinal();
        survivors.ids[Survivors.DIRECTIONS] = bounds.directions;
        for (int done = 0; done < count; done += Survivors.CALL_QUERIES) {
            bounds.screen.screen(
                    request.queries,
                    request.offset(first + done),
                    request.stride,
                    request.corpus.cols(),
                    0,
                    done,
                    Math.min(count - done, Survivors.CALL_QUERIES),
                    bounds.packed,
                    survivors);
        }
        bounds.directions = survivors.ids[Survivors.DIRECTIONS];
        return bounds;
    }

    private void prepare(ScreenSource source, SearchRequest request) {
        Corpus corpus = request.corpus;
        Element element = request.exact.element();
        op = source.op();
        boolean narrow = op != Screen.Op.SCREEN;
        boolean fewRows = ScreenSource.hasFewRows(request);
        int products = fewRows ? corpus.candidates() : queries;
        int affordable = PRODUCTS_PER_CALL / Survivors.ROWS * op.packing / corpus.cols();
        queriesPerCall =
                affordable >= Survivors.CALL_QUERIES ? Survivors.CALL_QUERIES : affordable - affordable % TILE_QUERIES;
        packed.flags = (corpus.bytes() ? PackedSearch.BYTES : 0)
                | (narrow && element == Element.F64 ? PackedSearch.DOUBLES : 0)
                | (codes != null ? PackedSearch.PREFILTER : 0)
                | (request.metric == Metric.COSINE && corpus.norms() != null ? PackedSearch.STORED_NORMS : 0)
                | (request.k == 1 ? PackedSearch.BEST_ONLY : 0)
                | (fewRows ? PackedSearch.FEW_ROWS : 0)
                | (products <= FEW_PRODUCTS ? PackedSearch.FEW_PRODUCTS : 0)
                | (products <= MOST_PRODUCTS_TO_GUESS ? PackedSearch.GUESSES : 0);
        packed.reserve(
                narrow ? Element.F32 : element,
                op.packing,
                Math.min(request.count, RowScores.MOST_QUERIES),
                corpus.cols(),
                fewRows && codes == null && request.count > queries ? corpus.candidates() : 0);
        search = request.serial;
        directions = 0;
        if (codes != null) {
            float[][] prefilters = Objects.requireNonNull(codes.centring()).directions();
            directions = prefilters.length;
            packed.setDirections(prefilters, corpus.cols());
        }
    }

    @Override
    public int blockRows() {
        return Survivors.ROWS;
    }

    @Override
    public int bound(SearchRequest request, RowBlock block, int first, Survivors survivors) {
        Corpus corpus = request.corpus;
        if (first == 0) {
            take(request, block, survivors);
        }
        int count = Math.min(queries - first, queriesPerCall);
        survivors.size = screen.screen(
                codes == null ? corpus.memory() : codes.memory(),
                codes == null ? corpus.offset() : codes.offset(),
                codes == null ? corpus.stride() : codes.stride(),
                corpus.cols(),
                rows,
                first,
                count,
                packed,
                survivors);
        return first + count;
    }

    private void take(SearchRequest request, RowBlock block, Survivors survivors) {
        Corpus corpus = request.corpus;
        rows = block.size;
        packed.place(blocks++, block, survivors);
        System.arraycopy(block.ids, 0, survivors.ids, 0, rows);
        Memory norms = (packed.flags & PackedSearch.STORED_NORMS) != 0 ? corpus.norms() : null;
        for (int i = 0; norms != null && i < rows; i++) {
            survivors.values[Survivors.NORMS + i] =
                    request.exact.element().get(norms, corpus.normsOffset() + block.ids[i]);
        }
        if (codes != null) {
            packed.setRowTerms(codes, block);
        }
    }

    @Override
    public void close() {
        screen = null;
        codes = null;
        POOL.give(this);
    }
}
