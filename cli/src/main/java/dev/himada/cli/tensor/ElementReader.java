package dev.himada.cli.tensor;

import dev.himada.tools.workload.ElementType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;

/** Fills a tensor from a stream of its elements, for every binary format. Floats of 16 bits are widened to f32. */
final class ElementReader {
    private static final int CHUNK_BYTES = 1 << 16;

    /** Fortran order is turned in tiles, so that each line of the cache is written at one visit and not at sixteen. */
    private static final int TILE_COLUMNS = 32;

    private static final int TILE_ROWS = 128;

    /** The most memory that the columns of one tile may take, at their full length. */
    private static final int MAX_BAND_BYTES = 1 << 26;

    private final InputStream in;
    private final ElementType type;
    private final Tensor tensor;
    private ByteBuffer chunk;

    /** The bytes that may still be taken from the stream. Whatever follows them belongs to the caller. */
    private long unread;

    /** Allocates the tensor, so the caller must have checked that {@code bytes} is enough for it. */
    ElementReader(InputStream in, long bytes, StoredArray array) {
        this.in = in;
        unread = bytes;
        type = array.type();
        tensor = switch (type) {
            case F16, BF16, F32 -> new TensorF32(array.shape());
            case F64 -> new TensorF64(array.shape());
            case I8, U8 -> new ByteTensor(type, array.shape());
            case I16, U16, I32, U32, I64, U64, BOOL -> new IndexTensor(type, array.shape());
        };
        chunk = ByteBuffer.allocate(CHUNK_BYTES).order(array.order()).limit(0);
    }

    /** Reads an array that takes up the next {@code bytes} of a stream. Nothing is allocated if they are too few. */
    static Tensor read(InputStream in, long bytes, StoredArray array) throws IOException {
        array.requireBytes(bytes);
        ElementReader reader = new ElementReader(in, bytes, array);
        Tensor tensor = reader.tensor;
        if (!array.fortranOrder() || array.shape().size() < 2 || tensor.size() == 0) {
            reader.fill(0, 1, tensor.size());
        } else {
            reader.fillByColumns(array.shape());
        }
        return tensor;
    }

    private void fillByColumns(List<Integer> shape) throws IOException {
        int rows = shape.getFirst();
        int columns = tensor.size() / rows;
        int band = Math.clamp(MAX_BAND_BYTES / type.bytes() / rows, 1, Math.min(columns, TILE_COLUMNS));
        if (band == 1) {
            for (int column = 0; column < columns; column++) {
                fill(start(column, shape), columns, rows);
            }
            return;
        }
        int columnBytes = rows * type.bytes();
        chunk = ByteBuffer.allocate(Math.max(band * columnBytes, CHUNK_BYTES))
                .order(chunk.order())
                .limit(0);
        for (int first = 0, width; first < columns; first += width) {
            width = Math.min(band, columns - first);
            require(width * columnBytes);
            for (int row = 0; row < rows; row += TILE_ROWS) {
                for (int i = 0; i < width; i++) {
                    int from = chunk.position() + i * columnBytes + row * type.bytes();
                    decode(from, start(first + i, shape) + row * columns, columns, Math.min(TILE_ROWS, rows - row));
                }
            }
            chunk.position(chunk.position() + width * columnBytes);
        }
    }

    /** Returns the row-major index at which a run along the first axis starts, given its place in Fortran order. */
    private static int start(int column, List<Integer> shape) {
        int index = 0;
        int rest = column;
        for (int axis = 1; axis < shape.size(); axis++) {
            index = index * shape.get(axis) + rest % shape.get(axis);
            rest /= shape.get(axis);
        }
        return index;
    }

    Tensor tensor() {
        return tensor;
    }

    /** Reads an int that stands between elements. */
    int nextInt() throws IOException {
        require(Integer.BYTES);
        return chunk.getInt();
    }

    /** Reads {@code count} elements into the tensor at {@code start}, {@code start + stride} and so on. */
    void fill(int start, int stride, int count) throws IOException {
        for (int done = 0; done < count; ) {
            require(type.bytes());
            int run = Math.min(count - done, chunk.remaining() / type.bytes());
            decode(chunk.position(), start + done * stride, stride, run);
            chunk.position(chunk.position() + run * type.bytes());
            done += run;
        }
    }

    private void require(int bytes) throws IOException {
        if (chunk.remaining() < bytes) {
            chunk.compact();
            int count = in.readNBytes(chunk.array(), chunk.position(), (int) Math.min(chunk.remaining(), unread));
            unread -= count;
            chunk.limit(chunk.position() + count).position(0);
            if (chunk.remaining() < bytes) {
                throw new IOException("truncated: the data ends " + unread + " bytes early");
            }
        }
    }

    /** Decodes from an offset in the chunk, without moving its position. */
    private void decode(int from, int start, int stride, int count) {
        switch (tensor) {
            case TensorF32 floats
            when type == ElementType.F32 && stride == 1 ->
                slice(from, count).asFloatBuffer().get(floats.data(), start, count);
            case TensorF64 doubles
            when stride == 1 -> slice(from, count).asDoubleBuffer().get(doubles.data(), start, count);
            case ByteTensor bytes when stride == 1 -> chunk.get(from, bytes.data(), start, count);
            case TensorF32 floats
            when type == ElementType.F32 -> {
                for (int i = 0; i < count; i++) {
                    floats.data()[start + i * stride] = chunk.getFloat(from + i * Float.BYTES);
                }
            }
            case TensorF32 floats -> {
                boolean bf16 = type == ElementType.BF16;
                for (int i = 0; i < count; i++) {
                    short bits = chunk.getShort(from + i * Short.BYTES);
                    floats.data()[start + i * stride] =
                            bf16 ? Float.intBitsToFloat(bits << Short.SIZE) : Float.float16ToFloat(bits);
                }
            }
            case TensorF64 doubles -> {
                for (int i = 0; i < count; i++) {
                    doubles.data()[start + i * stride] = chunk.getDouble(from + i * Double.BYTES);
                }
            }
            case ByteTensor bytes -> {
                for (int i = 0; i < count; i++) {
                    bytes.data()[start + i * stride] = chunk.get(from + i);
                }
            }
            default -> {
                long[] integers = ((IndexTensor) tensor).data();
                for (int i = 0; i < count; i++) {
                    integers[start + i * stride] = integerAt(from + i * type.bytes());
                }
            }
        }
    }

    private ByteBuffer slice(int from, int count) {
        return chunk.slice(from, count * type.bytes()).order(chunk.order());
    }

    private long integerAt(int offset) {
        return switch (type) {
            case BOOL -> chunk.get(offset) == 0 ? 0 : 1;
            case I16 -> chunk.getShort(offset);
            case U16 -> Short.toUnsignedLong(chunk.getShort(offset));
            case I32 -> chunk.getInt(offset);
            case U32 -> Integer.toUnsignedLong(chunk.getInt(offset));
            default -> chunk.getLong(offset);
        };
    }
}
