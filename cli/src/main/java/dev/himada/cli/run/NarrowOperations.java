package dev.himada.cli.run;

import dev.himada.api.Bytes;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatWeights;
import dev.himada.api.Floats;
import dev.himada.api.Storage;
import dev.himada.internal.memory.RowFormat;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.workload.NarrowOperands;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** The families on narrow numbers. They compute in f32, and the second file is the one that is narrow. */
final class NarrowOperations {

    private NarrowOperations() {}

    /** Adds these families to the f32 table, and has {@code --encoding} lead to them. */
    static Map<String, RunOperation> addTo(Map<String, RunOperation> table) {
        for (RowFormat format : RowFormat.values()) {
            table.put(
                    "score-" + format.label(),
                    RunOperation.of(2, in -> ScoringOperationsF32.score(search(in, format)), "--metric", "--ids"));
        }
        for (Encoding encoding : List.of(Encoding.F16, Encoding.BF16, Encoding.INT8, Encoding.INT4)) {
            table.put(
                    "matmul-" + Text.label(encoding),
                    RunOperation.of(2, in -> matmul(in, encoding), ProductOperationsF32.GENERAL));
        }
        for (Encoding encoding : List.of(Encoding.INT8, Encoding.INT4, Encoding.BINARY)) {
            table.put(
                    "prefilter-" + Text.label(encoding),
                    RunOperation.of(2, in -> prefiltered(in, encoding), "--metric", "--ids", "--k"));
        }
        table.put("hamming", RunOperation.of(2, NarrowOperations::hamming));
        encodable(table, "score", (in, encoding) -> ScoringOperationsF32.score(search(in, RowFormat.of(encoding))));
        encodable(
                table,
                "top-k",
                (in, encoding) -> ScoringOperationsF32.top(search(in, RowFormat.of(encoding)), in.options()));
        encodable(table, "matmul", NarrowOperations::matmul);
        return table;
    }

    private static void encodable(
            Map<String, RunOperation> table, String name, BiFunction<RunOperands, Encoding, RunOperation.Call> narrow) {
        RunOperation plain = Objects.requireNonNull(table.get(name));
        Set<String> options = new HashSet<>(plain.options());
        options.add("--encoding");
        table.put(name, new RunOperation(plain.files(), options, in -> {
            Encoding encoding = in.options().encoding;
            return encoding == null ? plain.planner().apply(in) : narrow.apply(in, encoding);
        }));
    }

    /** Blames a file for what the library refuses. */
    private static <T> T from(Input file, Supplier<T> encoder) {
        try {
            return encoder.get();
        } catch (IllegalArgumentException e) {
            throw CommandException.badFile(file.file(), String.valueOf(e.getMessage()));
        }
    }

    private static RunOperation.Call matmul(RunOperands in, Encoding encoding) {
        if (encoding == Encoding.BINARY) {
            throw CommandException.badInput("matmul takes --encoding f16, bf16, int8 or int4");
        }
        return ProductOperationsF32.matmul(
                        in, in.options().activation, b -> from(in.second(), () -> FloatWeights.pack(b, encoding)))
                .as("matmul-" + Text.label(encoding));
    }

    private static ScoringOperationsF32.Search search(RunOperands in, RowFormat format) {
        Input rows = in.second();
        boolean viewed = format.viewOnly();
        FloatCorpus corpus = from(
                rows,
                () -> viewed
                        ? FloatCorpus.of(view(rows, format))
                        : FloatCorpus.of(OperationsF32.matrix(rows)).encode(Encoding.valueOf(format.name())));
        return ScoringOperationsF32.Search.of(
                in,
                in.options().metric,
                corpus,
                viewed ? viewedCols(rows, format) : rows.cols(),
                "score-" + format.label(),
                viewed ? Storage.HEAP : Storage.MIXED);
    }

    private static RunOperation.Call prefiltered(RunOperands in, Encoding encoding) {
        Input rows = in.second();
        FloatCorpus corpus =
                from(rows, () -> FloatCorpus.of(OperationsF32.matrix(rows)).withPrefilter(encoding));
        String family = "prefilter-" + Text.label(encoding);
        return ScoringOperationsF32.top(
                ScoringOperationsF32.Search.of(in, in.options().metric, corpus, rows.cols(), family, Storage.HEAP),
                in.options());
    }

    private static EncodedMatrix view(Input rows, RowFormat format) {
        int block = format.granule();
        if (rows.cols() % format.bytes(block) != 0) {
            throw CommandException.badFile(
                    rows.file(),
                    "a row has " + rows.cols() + " bytes, but " + format + " has blocks of " + format.bytes(block));
        }
        return NarrowOperands.view(format, Bytes.of(rows.unsignedBytes()), rows.rows(), viewedCols(rows, format));
    }

    private static int viewedCols(Input rows, RowFormat format) {
        return rows.cols() / format.bytes(format.granule()) * format.granule();
    }

    private static RunOperation.Call hamming(RunOperands in) {
        Input rows = in.second();
        in.first().requireVector(rows.cols(), rows, "columns");
        Bytes query = Bytes.of(in.first().unsignedBytes());
        int bits = (int) Math.min((long) rows.cols() * Byte.SIZE, Integer.MAX_VALUE);
        FloatCorpus corpus = FloatCorpus.of(
                from(rows, () -> EncodedMatrix.ofBits(Bytes.of(rows.unsignedBytes()), rows.rows(), bits)));
        return RunOperation.Call.of(
                List.of(1, bits, rows.rows()),
                OperationsF32.into(
                        List.of(rows.rows()), (engine, out) -> engine.hamming(query, corpus, Floats.of(out))));
    }
}
