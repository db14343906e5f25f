package dev.himada.call;

import dev.himada.api.EncodedMatrix;
import dev.himada.api.MatrixView;
import dev.himada.api.Storage;
import dev.himada.internal.Arguments;
import dev.himada.internal.Family;
import dev.himada.internal.Views;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.RowFormat;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.analytics.Block;
import dev.himada.ops.attention.Attention;
import java.util.function.Consumer;
import java.util.function.ObjDoubleConsumer;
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
        var sequences = sequences(size(queries), size(keys), size(values), heads, lengths, causal, size(output));
        Arguments.disjoint("out", out, "k", k, family.element());
        Arguments.disjoint("out", out, "v", v, family.element());
        dispatch(
                family,
                Views.storage(q, k, v, out),
                q,
                sequences,
                scale,
                out,
                (kernel, factor) -> kernel.attend(queries, keys, values, sequences, factor, output));
    }

    /** Does the same with narrow keys and values. */
    public void attend(
            MatrixView q,
            EncodedMatrix keys,
            EncodedMatrix values,
            int heads,
            int @Nullable [] lengths,
            boolean causal,
            double scale,
            MatrixView out) {
        EncodedRows k = Views.encoded(keys);
        EncodedRows v = Views.encoded(values);
        if (k.format() != v.format() || (k.format() != RowFormat.F16 && k.format() != RowFormat.BF16)) {
            throw new IllegalArgumentException(
                    "k is " + k.format() + " and v is " + v.format() + ", but both must be F16 or both BF16");
        }
        Block queries = RoutineCalls.block("q", q);
        Block output = RoutineCalls.block("out", out);
        var sequences =
                sequences(size(queries), size(Block.of(k)), size(Block.of(v)), heads, lengths, causal, size(output));
        Arguments.disjoint("out", out, Element.F32, "k", Views.bytes(keys), Element.I8);
        Arguments.disjoint("out", out, Element.F32, "v", Views.bytes(values), Element.I8);
        int traits = queries.memory().traits | k.memory().traits | v.memory().traits | output.memory().traits;
        dispatch(
                FamiliesF32.ATTENTION,
                Views.storage(traits),
                q,
                sequences,
                scale,
                out,
                (kernel, factor) -> kernel.attend(queries, k, v, sequences, factor, output));
    }

    /** The sides of an operand. */
    public record Size(int rows, long cols) {}

    private static Size size(Block block) {
        return new Size(block.rows(), block.cols());
    }

    /** Checks the sizes, and returns how they divide. */
    public static Attention.Sequences sequences(
            Size queries, Size keys, Size values, int heads, int @Nullable [] lengths, boolean causal, Size output) {
        if (queries.cols() == 0 || queries.cols() % heads != 0) {
            throw new IllegalArgumentException(
                    "q has " + queries.cols() + " columns, but each of " + heads + " heads needs an equal share");
        }
        long width = queries.cols() / heads;
        long keyHeads = keys.cols() / width;
        if (keyHeads == 0 || keys.cols() % width != 0 || heads % keyHeads != 0) {
            throw new IllegalArgumentException("q has " + queries.cols() + " columns and k has " + keys.cols()
                    + ", but k needs heads of " + width + " columns, in a number that divides " + heads);
        } else if (values.cols() % keyHeads != 0) {
            throw new IllegalArgumentException(
                    "v has " + values.cols() + " columns, but each of " + keyHeads + " heads needs an equal share");
        }
        int group = (int) (heads / keyHeads);
        Arguments.agree("k", keys.rows(), "rows", "v", values.rows(), "rows");
        Arguments.agree("out", output.rows(), "rows", "q", queries.rows(), "rows");
        Arguments.agree(
                "out",
                output.cols(),
                "columns",
                group == 1 ? "v" : "v, repeated for each group of heads,",
                values.cols() * group,
                "columns");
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
        return lengths == null
                ? new Attention.Sequences(heads, group, new int[] {queries.rows()}, new int[] {keys.rows()}, causal)
                : new Attention.Sequences(heads, group, lengths, lengths, causal);
    }

    private void dispatch(
            Family<Attention> family,
            Storage storage,
            MatrixView q,
            Attention.Sequences sequences,
            double scale,
            MatrixView out,
            ObjDoubleConsumer<Attention> call) {
        Arguments.writable("out", out);
        Arguments.disjoint("out", out, "q", q, family.element());
        Size size = new Size(Views.rows(q), Views.cols(q));
        double factor = factor(family, size, sequences, scale);
        run(family, storage, size, sequences, kernel -> call.accept(kernel, factor));
    }

    /** Returns what products are multiplied by, given a layout's scale. */
    public static double factor(Family<Attention> family, Size q, Attention.Sequences sequences, double scale) {
        return family.element().round(Double.isNaN(scale) ? 1 / Math.sqrt((double) q.cols / sequences.heads()) : scale);
    }

    /** Dispatches a call that has been checked. */
    public void run(
            Family<Attention> family,
            Storage storage,
            Size q,
            Attention.Sequences sequences,
            Consumer<Attention> call) {
        long m = Math.min((long) q.rows * sequences.heads(), Integer.MAX_VALUE);
        long width = q.cols / sequences.heads();
        int count = sequences.keys().length;
        long n = count == 1 ? sequences.keys()[0] : q.rows / Math.max(1, count);
        var metered = table.select(family, storage, m, width, n);
        long start = metered.begin();
        call.accept(metered.kernel);
        metered.end(start, m, width, n);
    }
}
