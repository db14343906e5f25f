package dev.himada.ops.topk;

import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.internal.encoding.Prefilter;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.score.ScoreKernel;
import dev.himada.ops.score.SearchRequest;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Holds a narrow screen to the plain search on this machine, before it gets any call. The known answers are too small to reach it. */
public final class ScreenCheck {
    private static final int QUERIES = 7;
    private static final int ROWS = 70;
    private static final int COLS = 69;

    private ScreenCheck() {}

    /** Throws if a kernel has a narrow screen that loses a query's best row. One query alone is never screened among so few rows. */
    public static void run(
            ScoreKernel kernel,
            Metric metric,
            Element element,
            Element rowType,
            KnownAnswer known,
            Function<Corpus, @Nullable Prefilter> prefilter) {
        if (!(kernel instanceof SearchPipeline pipeline && pipeline.hasFallback())) {
            return;
        }
        Memory queries = known.input(QUERIES * COLS);
        Corpus corpus = new Corpus(known.input(ROWS * COLS, rowType), 0, COLS, ROWS, COLS, rowType != element);
        Object scores = Memory.onHeap(element, QUERIES).base(Storage.HEAP);
        int[] screened = new int[QUERIES];
        SearchRequest request = SearchRequest.of(metric, queries, 0, COLS, QUERIES, corpus);
        request.prefilter = prefilter.apply(corpus);
        request.select(1, screened, scores).runOn(kernel);
        int[] plain = new int[QUERIES];
        for (int q = QUERIES - 1; q >= 0; q--) {
            SearchRequest.of(metric, queries, (long) q * COLS, COLS, 1, corpus)
                    .select(1, plain, scores)
                    .runOn(kernel);
            plain[q] = plain[0];
        }
        if (!Arrays.equals(screened, plain)) {
            throw new IllegalStateException(
                    "its screen found the rows " + Arrays.toString(screened) + " instead of " + Arrays.toString(plain));
        }
    }
}
