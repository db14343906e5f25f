package dev.himada.cli.tensor;

import java.io.PrintWriter;

/** Writes a tensor as {@code numpy.loadtxt} reads it: a line for each row of a matrix, or each value of a vector. */
public final class TextWriter {
    private TextWriter() {}

    public static void write(Tensor tensor, PrintWriter out) {
        int perLine = tensor.shape().size() < 2 ? 1 : tensor.cols();
        for (int i = 0; i < tensor.size(); i++) {
            out.print(tensor.text(i));
            out.print((i + 1) % perLine == 0 ? '\n' : ' ');
        }
    }
}
