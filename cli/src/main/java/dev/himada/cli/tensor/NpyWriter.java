package dev.himada.cli.tensor;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Writes NumPy's {@code .npy} format: version 1, little-endian, C order. */
public final class NpyWriter {
    /** The magic string, the version and the header's length. */
    private static final int PREFIX_BYTES = 10;

    private static final int DATA_ALIGNMENT = 64;
    private static final int CHUNK_BYTES = 1 << 16;

    private NpyWriter() {}

    public static void write(Tensor tensor, OutputStream out) throws IOException {
        String header = NpyHeader.text(tensor);
        header += " ".repeat(Math.floorMod(-(PREFIX_BYTES + header.length() + 1), DATA_ALIGNMENT)) + "\n";
        byte[] bytes = new byte[CHUNK_BYTES];
        ByteBuffer chunk = ByteBuffer.wrap(bytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(NpyHeader.MAGIC.getBytes(StandardCharsets.ISO_8859_1))
                .put(new byte[] {1, 0})
                .putShort((short) header.length())
                .put(header.getBytes(StandardCharsets.ISO_8859_1));
        for (int i = 0; i < tensor.size(); i++) {
            if (!chunk.hasRemaining()) {
                out.write(bytes);
                chunk.clear();
            }
            tensor.encode(i, chunk);
        }
        out.write(bytes, 0, chunk.position());
    }
}
