package dev.himada.cli.tensor;

import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.workload.ElementType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Reads NumPy's {@code .npy} format, versions 1 to 3. Nothing is allocated for data that the file does not hold. */
public final class NpyReader {
    /** Far more than the header of any array of plain numbers. */
    private static final int MAX_HEADER_BYTES = 1 << 16;

    private static final int CHUNK_BYTES = 1 << 16;

    private final FileChannel file;

    private NpyReader(FileChannel file) {
        this.file = file;
    }

    /**
     * Returns the array in a file.
     *
     * @throws CommandException naming the file and the cause, if it holds anything else or cannot be read
     */
    public static Tensor read(Path path) {
        try (FileChannel file = FileChannel.open(path)) {
            NpyReader reader = new NpyReader(file);
            return reader.data(reader.header());
        } catch (IOException e) {
            throw CommandException.badFile(path, CommandException.reason(e));
        }
    }

    /**
     * Returns whether a file is named as NumPy names its files, or starts as they do.
     *
     * @throws CommandException if it is no regular file, or cannot be read
     */
    public static boolean claims(Path path) {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw CommandException.badFile(path, "not a regular file");
        }
        try (InputStream in = Files.newInputStream(path)) {
            String start = new String(in.readNBytes(NpyHeader.MAGIC.length()), StandardCharsets.ISO_8859_1);
            return start.equals(NpyHeader.MAGIC) || path.toString().matches("(?is).*\\.np[yz]");
        } catch (IOException e) {
            throw CommandException.badFile(path, CommandException.reason(e));
        }
    }

    private NpyHeader header() throws IOException {
        String magic = text((int) Math.min(file.size(), NpyHeader.MAGIC.length()));
        if (magic.isEmpty()) {
            throw new IOException("the file is empty");
        }
        if (!NpyHeader.MAGIC.startsWith(magic)) {
            throw new IOException(
                    magic.startsWith("PK")
                            ? "a zip or .npz archive: unpack it and name a .npy file"
                            : "not a .npy file");
        }
        ByteBuffer version = next(2);
        int major = Byte.toUnsignedInt(version.get());
        int minor = Byte.toUnsignedInt(version.get());
        if (major < 1 || major > 3 || minor != 0) {
            throw new IOException("unsupported .npy version " + major + "." + minor + ": only 1.0 to 3.0 are read");
        }
        long length = major == 1 ? Short.toUnsignedLong(next(2).getShort()) : Integer.toUnsignedLong(next(4).getInt());
        if (length > MAX_HEADER_BYTES) {
            throw new IOException("damaged header: it claims to be " + length + " bytes long");
        }
        // Version 3 allows UTF-8, but only the names of fields use it, and those are refused anyway.
        return NpyHeader.parse(text((int) length));
    }

    private Tensor data(NpyHeader header) throws IOException {
        long needed = Tensor.elements(header.shape()) * header.type().bytes();
        long present = file.size() - file.position();
        if (present != needed) {
            throw new IOException((present < needed ? "truncated: " : "too long: ")
                    + header.type().label() + " " + Text.shape(header.shape()) + " takes " + needed
                    + " bytes, but the file has " + present);
        }
        Tensor tensor = switch (header.type()) {
            case F16, F32 -> new TensorF32(header.shape());
            case F64 -> new TensorF64(header.shape());
            case I8, U8 -> new ByteTensor(header.type(), header.shape());
            case I16, U16, I32, U32, I64, U64, BOOL -> new IndexTensor(header.type(), header.shape());
        };
        ColumnMajor columns = new ColumnMajor(header.shape());
        int index = 0;
        for (long left = needed; left > 0; left -= CHUNK_BYTES) {
            ByteBuffer chunk = next((int) Math.min(left, CHUNK_BYTES)).order(header.order());
            while (chunk.hasRemaining()) {
                int at = header.fortranOrder() ? columns.next() : index++;
                if (header.type() == ElementType.F16) {
                    ((TensorF32) tensor).data()[at] = Float.float16ToFloat(chunk.getShort());
                } else {
                    tensor.decode(at, chunk);
                }
            }
        }
        return tensor;
    }

    private String text(int bytes) throws IOException {
        return StandardCharsets.ISO_8859_1.decode(next(bytes)).toString();
    }

    private ByteBuffer next(int bytes) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
        while (buffer.hasRemaining()) {
            if (file.read(buffer) < 0) {
                throw new IOException("truncated: the file ends after " + file.position() + " bytes");
            }
        }
        return buffer.flip();
    }

    /** Yields the row-major index of each element, in column-major order. */
    private static final class ColumnMajor {
        private final int[] sides;
        private final long[] strides;
        private final int[] position;
        private long index;

        ColumnMajor(List<Integer> shape) {
            sides = shape.stream().mapToInt(Integer::intValue).toArray();
            position = new int[sides.length];
            strides = new long[sides.length];
            Arrays.setAll(strides, axis -> Tensor.elements(shape.subList(axis + 1, sides.length)));
        }

        int next() {
            int current = (int) index;
            for (int axis = 0; axis < sides.length; axis++) {
                index += strides[axis];
                if (++position[axis] < sides[axis]) {
                    break;
                }
                index -= strides[axis] * sides[axis];
                position[axis] = 0;
            }
            return current;
        }
    }
}
