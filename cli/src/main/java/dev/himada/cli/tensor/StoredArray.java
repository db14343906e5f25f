package dev.himada.cli.tensor;

import dev.himada.tools.terminal.Text;
import dev.himada.tools.workload.ElementType;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** What a file says of an array: its type, its shape and how its elements lie. */
record StoredArray(ElementType type, ByteOrder order, boolean fortranOrder, List<Integer> shape) {
    /** NumPy's own limit. */
    static final int MAX_SIDES = 64;

    /** Returns sides as the shape of a tensor, unless no tensor can be that large. */
    static List<Integer> checkedShape(List<BigInteger> sides) throws IOException {
        List<Integer> shape = sides.stream().map(BigInteger::intValue).toList();
        if (sides.stream().anyMatch(side -> side.bitLength() >= Integer.SIZE) || !Tensor.fits(shape)) {
            throw new IOException(
                    "shape " + Text.shape(sides) + " is too large: the limit is " + Tensor.MAX_SIZE + " elements");
        }
        return shape;
    }

    /** Reads some bytes of a file's header, which start at {@code position}, as little-endian numbers. */
    static ByteBuffer header(InputStream in, long position, int bytes) throws IOException {
        byte[] read = in.readNBytes(bytes);
        if (read.length < bytes) {
            throw new IOException("truncated: the file ends after " + (position + read.length) + " bytes");
        }
        return ByteBuffer.wrap(read).order(ByteOrder.LITTLE_ENDIAN);
    }

    static IOException unsupported(String type) {
        return new IOException(
                "unsupported type " + type + ": only floats of 16 to 64 bits, integers and bool are read");
    }

    /** Requires that the file has exactly as many bytes for the array as its elements take. */
    void requireBytes(long present) throws IOException {
        long needed = Tensor.elements(shape) * type.bytes();
        if (present != needed) {
            throw new IOException((present < needed ? "truncated: " : "too long: ") + type.label() + " "
                    + Text.shape(shape) + " takes " + needed + " bytes, but the file has " + present + " for it");
        }
    }
}
