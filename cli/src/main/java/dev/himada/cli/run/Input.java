package dev.himada.cli.run;

import dev.himada.cli.csv.CsvReader;
import dev.himada.cli.tensor.ArrayFile;
import dev.himada.cli.tensor.ByteTensor;
import dev.himada.cli.tensor.IndexTensor;
import dev.himada.cli.tensor.Tensor;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.workload.ElementType;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An operand, and the file to blame when it does not fit.
 *
 * @param layout the shape as it is written, which for text is always rows and columns
 */
record Input(ArrayFile file, Tensor tensor, List<Integer> layout, boolean text) {
    static Input binary(ArrayFile file, Tensor tensor) {
        return new Input(file, tensor, tensor.shape(), false);
    }

    static Input of(ArrayFile file, CsvReader.Sheet sheet) {
        return new Input(
                file, sheet.numbers(), List.of(sheet.rows(), sheet.numbers().size() / sheet.rows()), true);
    }

    int size() {
        return tensor.size();
    }

    List<Integer> shape() {
        return tensor.shape();
    }

    void requireNotEmpty() {
        if (tensor.size() == 0) {
            throw CommandException.badFile(file, "it is empty, so it has no extreme element");
        }
    }

    /** Refuses integers that f64 would round. */
    void requireExact() {
        for (int i = 0; tensor instanceof IndexTensor integers && i < size(); i++) {
            if (!integers.isExact(i)) {
                throw CommandException.badFile(
                        file,
                        "element " + i + " is " + tensor.text(i)
                                + ", which f64 would round: convert the array to float64 if that is acceptable");
            }
        }
    }

    /** Returns whether every element is a whole number that fits a signed byte. */
    boolean fitsSignedBytes() {
        return tensor.type() == ElementType.I8
                || IntStream.range(0, size()).allMatch(i -> tensor.get(i) == (byte) tensor.get(i));
    }

    /** Returns the elements as ids of a matrix's rows. */
    int[] rowIds(int rows) {
        if (tensor.type() == ElementType.BOOL) {
            throw CommandException.badFile(file, "it is a mask, but row ids are needed: save np.flatnonzero of it");
        }
        return integers(0, rows - 1);
    }

    /** Returns the rows of what must be a matrix. */
    boolean isVector() {
        return longSides(layout).size() <= 1;
    }

    int rows() {
        return side(0);
    }

    int cols() {
        return side(1);
    }

    private int side(int axis) {
        if (layout.size() != 2) {
            throw CommandException.badFile(file, "a matrix is needed, but its shape is " + Text.shape(layout));
        }
        return layout.get(axis);
    }

    /** Requires a vector with an element for each of another operand's rows or columns. */
    void requireVector(int length, Input other, String units) {
        if (size() != length || !isVector()) {
            throw CommandException.badInput("mismatched shapes: " + other + " has " + length + " " + units + ", so "
                    + this + " must be a vector of " + length);
        }
    }

    void requireSameSize(Input other) {
        if (size() != other.size()) {
            throw mismatch(size() + " elements", other, other.size() + " elements");
        }
    }

    /** Requires a matching shape. A 2x3 and a 3x2 have as many elements, but pairing them is probably a mistake. */
    void requireSameShape(Input other) {
        requireSameSize(other);
        other.requireShape(layout, file.toString());
    }

    /** Requires a shape, ignoring sides of length 1. */
    void requireShape(List<Integer> wanted, String whose) {
        if (!longSides(layout).equals(longSides(wanted))) {
            throw CommandException.badInput(
                    "mismatched shapes: " + this + " must be " + Text.shape(wanted) + ", as " + whose + " is");
        }
    }

    private static List<Integer> longSides(List<Integer> shape) {
        return shape.stream().filter(side -> side != 1).toList();
    }

    /** Returns the elements, each of which must be a whole number in a range. */
    private int[] integers(int min, int max) {
        int[] values = new int[size()];
        for (int i = 0; i < values.length; i++) {
            double value = tensor.get(i);
            if (value != Math.rint(value) || value < min || value > max) {
                throw CommandException.badFile(
                        file,
                        "element " + i + " is " + tensor.text(i) + ", but must be a whole number from " + min + " to "
                                + max);
            }
            values[i] = (int) value;
        }
        return values;
    }

    byte[] signedBytes() {
        if (tensor instanceof ByteTensor bytes && bytes.type() == ElementType.I8) {
            return bytes.data();
        }
        return bytes(integers(Byte.MIN_VALUE, Byte.MAX_VALUE));
    }

    byte[] unsignedBytes() {
        return tensor instanceof ByteTensor bytes && bytes.type() == ElementType.U8
                ? bytes.data()
                : bytes(integers(0, 255));
    }

    private static byte[] bytes(int[] values) {
        byte[] bytes = new byte[values.length];
        for (int i = 0; i < values.length; i++) {
            bytes[i] = (byte) values[i];
        }
        return bytes;
    }

    CommandException mismatch(String mine, Input other, String theirs) {
        return CommandException.badInput(
                "mismatched shapes: " + this + " has " + mine + " but " + other + " has " + theirs);
    }

    @Override
    public String toString() {
        return file + " (" + Text.shape(layout) + ")";
    }
}
