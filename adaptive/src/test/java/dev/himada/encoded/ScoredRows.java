package dev.himada.encoded;

import dev.himada.AdaptiveEngine;
import dev.himada.Engines;
import dev.himada.api.FloatCorpus;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.internal.Views;
import dev.himada.internal.encoding.Prefilter;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.FamiliesEncoded;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.RowScores;
import dev.himada.ops.score.SearchRequest;
import dev.himada.ops.topk.SearchPipeline;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Counts the rows that reach the exact scores in a prefiltered top-10, which shows what the stages before them have saved.
 *
 * @param unscreened those of the rows that came in a plain run of the candidates
 */
record ScoredRows(RowScores.Source scores, AtomicInteger rows, AtomicInteger unscreened) implements RowScores.Source {
    static ScoredRows of(AdaptiveEngine engine, Metric metric, Floats query, FloatCorpus corpus) {
        Prefilter prefilter = Views.of(corpus).prefilter();
        var plain = (SearchPipeline) Engines.kernel(engine, FamiliesF32.score(metric, false), Storage.HEAP);
        ScoredRows counts = new ScoredRows(plain.exactScores(metric), new AtomicInteger(), new AtomicInteger());
        SearchRequest request = SearchRequest.of(
                metric,
                Views.memory(query),
                Views.offset(query),
                0,
                1,
                Views.of(corpus).corpus());
        request.prefilter = prefilter;
        request.exact = counts;
        request.select(10, new int[10], new float[10])
                .runOn(Engines.kernel(
                        engine, FamiliesEncoded.prefilter(prefilter.rows().format()), Storage.HEAP));
        return counts;
    }

    @Override
    public Element element() {
        return scores.element();
    }

    @Override
    public RowScores open(Memory queries, long offset, long stride, int count, Corpus corpus, RowBlock block) {
        RowScores opened = scores.open(queries, offset, stride, count, corpus, block);
        return (memory, at, step, first, some, all, listed) -> {
            rows.addAndGet(listed.size);
            unscreened.addAndGet(listed.consecutive ? listed.size : 0);
            opened.score(memory, at, step, first, some, all, listed);
        };
    }
}
