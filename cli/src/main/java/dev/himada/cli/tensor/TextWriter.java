package dev.himada.cli.tensor;

import java.io.IOException;

/** Writes a tensor as text: a line for each row of a matrix, or each value of a vector. */
public final class TextWriter {
    private TextWriter() {}

    public static void write(Tensor tensor, char delimiter, Appendable out) throws IOException {
        int perLine = tensor.shape().size() < 2 ? 1 : tensor.cols();
        for (int i = 0; i < tensor.size(); i++) {
            out.append(tensor.text(i));
            out.append((i + 1) % perLine == 0 ? '\n' : delimiter);
        }
    }
}
