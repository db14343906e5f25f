package dev.himada.ops.score;

import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.reduce.ReductionFamily;
import java.util.Arrays;

/**
 * The scores of rows that are of the queries' type, or signed bytes. What it must remember of a group lies in the block, so all
 * threads share one instance.
 *
 * @param plain gives dot products or squared distances
 * @param withNorms also gives the rows' squared norms, for a cosine without stored ones
 * @param dot takes the queries' own squared norms, on the bases of {@code storage}
 */
public record TileScores(
        Element element, Metric metric, Storage storage, Tiles plain, Tiles withNorms, Reduction<Object> dot)
        implements RowScores, RowScores.Source {

    /** A set's fused tiles for the rows that they can take, and tiles composed of its reductions for longer ones. */
    public record Tiles(ScoreTiles fused, ScoreTiles composed) {}

    /** Builds the scores of a metric from the microkernels of one instruction set. */
    public static TileScores of(VariantFactory factory, Metric metric, boolean byteRows, Storage storage) {
        ScoreTiles.Op sum = metric == Metric.SQUARED_DISTANCE ? ScoreTiles.Op.SQUARED_DISTANCES : ScoreTiles.Op.DOTS;
        Tiles plain = tiles(factory, sum, byteRows, storage);
        return new TileScores(
                factory.element(),
                metric,
                storage,
                plain,
                metric == Metric.COSINE ? tiles(factory, ScoreTiles.Op.DOTS_AND_NORMS, byteRows, storage) : plain,
                ReductionFamily.kernel(factory, Reduction.Op.DOT, storage, Workers.NONE));
    }

    private static Tiles tiles(VariantFactory factory, ScoreTiles.Op op, boolean byteRows, Storage storage) {
        Reduction.Op pair = op == ScoreTiles.Op.SQUARED_DISTANCES ? Reduction.Op.SQUARED_DISTANCE : Reduction.Op.DOT;
        ScoreTiles composed = new ComposedScoreTiles(
                factory.element(),
                storage,
                ReductionFamily.kernel(factory, pair, storage, Workers.NONE),
                op == ScoreTiles.Op.DOTS_AND_NORMS,
                byteRows ? factory.load(Widening.Op.WIDEN, Element.I8, storage) : null);
        Element rowType = byteRows ? Element.I8 : factory.element();
        return new Tiles(factory.has(op, rowType) ? factory.load(op, rowType, storage) : composed, composed);
    }

    @Override
    public RowScores open(Memory queries, long offset, long stride, int count, Corpus corpus, RowBlock block) {
        if (metric == Metric.COSINE) {
            block.cosines.takeQueries(this, queries, offset, stride, count, corpus.cols());
        }
        return this;
    }

    @Override
    public void score(Memory queries, long offset, long stride, int first, int count, Corpus corpus, RowBlock block) {
        boolean cosine = metric == Metric.COSINE;
        boolean needsNorms = cosine && !block.normsKnown;
        int cols = corpus.cols();
        if (cols == 0) {
            Arrays.fill(block.scores, 0);
        } else {
            Tiles tiles = needsNorms && corpus.norms() == null ? withNorms : plain;
            (cols <= IsaKernels.PIECE ? tiles.fused : tiles.composed)
                    .score(queries, offset + first * stride, stride, count, corpus, block);
        }
        if (needsNorms) {
            block.cosines.takeRows(element, corpus, block);
            block.normsKnown = true;
        }
        for (int q = 0; cosine && q < count; q++) {
            long query = offset + (first + q) * stride;
            block.cosines.finish(element, first + q, queries, query, corpus, block, q * RowBlock.ROWS);
        }
    }
}
