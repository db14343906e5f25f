package dev.himada.cli.run;

import dev.himada.cli.shell.CommandException;
import dev.himada.cli.shell.Text;
import dev.himada.cli.tensor.Tensor;
import java.nio.file.Path;

/** An operand, and the file to blame when it does not fit. */
record Input(Path file, Tensor tensor) {
    void requireNotEmpty() {
        if (tensor.size() == 0) {
            throw CommandException.badFile(file, "it is empty, so it has no extreme element");
        }
    }

    void requireMatrix() {
        if (tensor.shape().size() != 2) {
            throw CommandException.badFile(file, "a matrix is needed, but its shape is " + Text.shape(tensor.shape()));
        }
    }

    void requireSameSize(Input other) {
        if (tensor.size() != other.tensor.size()) {
            throw mismatch(tensor.size() + " elements", other, other.tensor.size() + " elements");
        }
    }

    /** Requires two matrices, of which this can multiply the other from the left. */
    void requireProduct(Input right) {
        requireMatrix();
        right.requireMatrix();
        int rows = right.tensor.shape().getFirst();
        if (tensor.cols() != rows) {
            throw mismatch(tensor.cols() + " columns", right, rows + " rows");
        }
    }

    private CommandException mismatch(String mine, Input other, String theirs) {
        return CommandException.badInput(
                "mismatched shapes: " + this + " has " + mine + " but " + other + " has " + theirs);
    }

    @Override
    public String toString() {
        return file + " (" + Text.shape(tensor.shape()) + ")";
    }
}
