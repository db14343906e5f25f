package dev.himada.cli.run;

import dev.himada.cli.tensor.NpyWriter;
import dev.himada.cli.tensor.Tensor;
import dev.himada.cli.tensor.TextWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Prints a result, or saves it in the format that a file's name asks for. */
final class ResultFiles {
    private ResultFiles() {}

    static void print(Tensor result, PrintWriter stdout) {
        try {
            TextWriter.write(result, ' ', stdout);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void save(Tensor result, String name, OutputStream stream) throws IOException {
        String lower = name.toLowerCase(Locale.ROOT);
        if (lower.endsWith(".csv") || lower.endsWith(".tsv")) {
            Writer writer = new OutputStreamWriter(stream, StandardCharsets.UTF_8);
            TextWriter.write(result, lower.endsWith(".csv") ? ',' : '\t', writer);
            writer.flush();
        } else {
            NpyWriter.write(result, stream);
        }
    }
}
