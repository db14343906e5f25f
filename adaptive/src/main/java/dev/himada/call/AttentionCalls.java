package dev.himada.call;

import dev.himada.api.MatrixView;
import dev.himada.internal.Arguments;
import dev.himada.internal.Family;
import dev.himada.internal.Views;
import dev.himada.ops.analytics.Block;
import dev.himada.ops.attention.Attention;
import org.jspecify.annotations.Nullable;

/** Checks and dispatches attention. */
public final class AttentionCalls {
    private final DispatchTable table;

    public AttentionCalls(DispatchTable table) {
        this.table = table;
    }

    /**
     * Checks and runs one call. If {@code lengths} is null all rows are one sequence, and otherwise nobody may change
     * it. A scale of NaN means 1/√width.
     */
    public void attend(
            Family<Attention> family,
            MatrixView q,
            MatrixView k,
            MatrixView v,
            int heads,
            int @Nullable [] lengths,
            boolean causal,
            double scale,
            MatrixView out) {
        Block queries = RoutineCalls.block("q", q);
        Block keys = RoutineCalls.block("k", k);
        Block values = RoutineCalls.block("v", v);
        Block output = RoutineCalls.block("out", out);
        Arguments.agree("q", queries.cols(), "columns", "k", keys.cols(), "columns");
        Arguments.agree("k", keys.rows(), "rows", "v", values.rows(), "rows");
        Arguments.agree("out", output.rows(), "rows", "q", queries.rows(), "rows");
        Arguments.agree("out", output.cols(), "columns", "v", values.cols(), "columns");
        if (queries.cols() == 0 || queries.cols() % heads != 0 || values.cols() % heads != 0) {
            throw new IllegalArgumentException("q has " + queries.cols() + " columns and v has " + values.cols()
                    + ", but each of " + heads + " heads needs an equal share of both");
        }
        if (lengths != null) {
            long total = 0;
            for (int length : lengths) {
                total += length;
            }
            Arguments.agree("the sequences", total, "tokens", "q", queries.rows(), "rows");
            Arguments.agree("the sequences", total, "tokens", "k", keys.rows(), "rows");
        } else if (keys.rows() < (causal ? queries.rows() : Math.min(1, queries.rows()))) {
            throw new IllegalArgumentException(
                    "k has " + keys.rows() + " rows, so some of the " + queries.rows() + " queries would see no key");
        }
        Arguments.writable("out", out);
        Arguments.disjoint("out", out, "q", q, family.element());
        Arguments.disjoint("out", out, "k", k, family.element());
        Arguments.disjoint("out", out, "v", v, family.element());

        var sequences = lengths == null
                ? new Attention.Sequences(heads, new int[] {queries.rows()}, new int[] {keys.rows()}, causal)
                : new Attention.Sequences(heads, lengths, lengths, causal);
        long m = Math.min((long) queries.rows() * heads, Integer.MAX_VALUE);
        long width = queries.cols() / heads;
        long n = keys.rows() / Math.max(1, sequences.keys().length);
        var metered = table.select(family, Views.storage(q, k, v, out), m, width, n);
        long start = metered.begin();
        metered.kernel.attend(
                queries,
                keys,
                values,
                sequences,
                family.element().round(Double.isNaN(scale) ? 1 / Math.sqrt((double) width) : scale),
                output);
        metered.end(start, m, width, n);
    }
}
