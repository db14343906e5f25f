package dev.himada.cli.tensor;

import dev.himada.tools.workload.ElementType;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads {@code .fvecs} and its kin as a matrix. Each row is its length, as a little-endian int, and then its elements. */
final class VecsReader {
    private VecsReader() {}

    static Tensor read(Path path, ElementType type) throws IOException {
        long size = Files.size(path);
        try (InputStream in = Files.newInputStream(path)) {
            int cols = StoredArray.header(in, 0, Integer.BYTES).getInt();
            if (cols <= 0) {
                throw new IOException("damaged: vector 0 claims " + cols + " elements");
            }
            long rowBytes = Integer.BYTES + (long) cols * type.bytes();
            if (size % rowBytes != 0) {
                throw new IOException("truncated, or its vectors differ in length: the first has " + cols + " "
                        + type.label() + " elements and takes " + rowBytes + " bytes, but the file has " + size);
            }
            List<Integer> shape =
                    StoredArray.checkedShape(List.of(BigInteger.valueOf(size / rowBytes), BigInteger.valueOf(cols)));
            ElementReader reader = new ElementReader(
                    in, size - Integer.BYTES, new StoredArray(type, ByteOrder.LITTLE_ENDIAN, false, shape));
            for (int row = 0, rows = shape.getFirst(); row < rows; row++) {
                int length = row == 0 ? cols : reader.nextInt();
                if (length != cols) {
                    throw new IOException("vector " + row + " has " + length + " elements, but vector 0 has " + cols);
                }
                reader.fill(row * cols, 1, cols);
            }
            return reader.tensor();
        }
    }
}
