// Twins: f64
package dev.himada.cli.run;

import static dev.himada.cli.run.OperationsF32.data;
import static dev.himada.cli.run.OperationsF32.into;
import static dev.himada.cli.run.OperationsF32.matrix;

import dev.himada.AdaptiveEngine;
import dev.himada.api.ByteMatrix;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.cli.run.RunOperation.Call;
import dev.himada.cli.tensor.ByteTensor;
import dev.himada.cli.tensor.HitTensor;
import dev.himada.cli.tensor.Tensor;
import dev.himada.cli.tensor.TensorF32;
import dev.himada.tools.terminal.Text;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Bulk scoring and top-k with f32 queries. The first file holds the queries and the second the rows. */
final class ScoringOperationsF32 {
    private ScoringOperationsF32() {}

    static void addTo(Map<String, RunOperation> table) {
        table.put(
                "score",
                RunOperation.of(2, in -> score(Search.of(in, in.options().metric, false)), "--metric", "--ids"));
        table.put(
                "top-k",
                RunOperation.of(
                        2,
                        in -> top(Search.of(in, in.options().metric, false), in.options()),
                        "--metric",
                        "--ids",
                        "--k"));
        for (Metric metric : Metric.values()) {
            for (boolean bytes : List.of(false, true)) {
                table.put(
                        family(metric, bytes), RunOperation.of(2, in -> score(Search.of(in, metric, bytes)), "--ids"));
            }
        }
    }

    private static String family(Metric metric, boolean bytes) {
        return "score-" + Text.label(metric) + (bytes ? "-i8" : "");
    }

    /** Checked operands. A single query is one that was given as a vector. */
    record Search(
            Metric metric, FloatMatrix queries, boolean single, FloatCorpus corpus, String operation, Storage storage) {

        static Search of(RunOperands in, Metric metric, boolean wantsBytes) {
            Input rows = in.second();
            boolean bytes = wantsBytes || (rows.tensor() instanceof ByteTensor && rows.fitsSignedBytes());
            FloatCorpus all = bytes
                    ? FloatCorpus.of(ByteMatrix.of(rows.signedBytes(), rows.rows(), rows.cols()))
                    : FloatCorpus.of(matrix(rows));
            return of(in, metric, all, rows.cols(), family(metric, bytes), Storage.HEAP);
        }

        static Search of(RunOperands in, Metric metric, FloatCorpus all, int width, String operation, Storage storage) {
            Input queries = in.first();
            // Against rows of one element, a column of text can only be several queries.
            boolean single = queries.shape().size() == 1 && !(queries.text() && width == 1);
            int cols = single ? queries.size() : queries.cols();
            if (cols != width) {
                throw queries.mismatch("queries of " + cols, in.second(), "rows of " + width);
            }
            FloatCorpus corpus = in.file("--ids")
                    .map(ids -> all.withIds(ids.rowIds(all.candidates())))
                    .orElse(all);
            return new Search(
                    metric,
                    FloatMatrix.of(data(queries), single ? 1 : queries.rows(), cols),
                    single,
                    corpus,
                    operation,
                    storage);
        }

        Call call(Function<AdaptiveEngine, Tensor> body) {
            return Call.of(List.of(queries.rows(), queries.cols(), corpus.candidates()), body)
                    .as(operation)
                    .on(storage);
        }
    }

    static Call score(Search search) {
        int count = search.queries().rows();
        int rows = search.corpus().candidates();
        return search.call(into(
                search.single() ? List.of(rows) : List.of(count, rows),
                (engine, out) -> engine.score(
                        search.metric(), search.queries(), search.corpus(), FloatMatrix.of(out, count, rows))));
    }

    static Call top(Search search, Modifiers options) {
        int k = options.results(search.corpus().candidates());
        TensorF32 scores = new TensorF32(List.of(search.queries().rows(), k));
        int[] ids = new int[scores.size()];
        return search.call(engine -> {
            engine.topK(search.metric(), search.queries(), search.corpus(), k, ids, scores.data());
            return new HitTensor(k, ids, scores);
        });
    }
}
