package dev.himada.cli.tensor;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads NumPy's {@code .npy} format, versions 1 to 3, from a file or from an entry of an archive. */
final class NpyReader {
    /** Far more than the header of any array of plain numbers. */
    private static final int MAX_HEADER_BYTES = 1 << 16;

    private final InputStream in;
    private long position;

    private NpyReader(InputStream in) {
        this.in = in;
    }

    static Tensor read(Path path) throws IOException {
        try (InputStream in = Files.newInputStream(path)) {
            return read(in, Files.size(path));
        }
    }

    /** Reads the next {@code size} bytes of a stream. */
    static Tensor read(InputStream in, long size) throws IOException {
        NpyReader reader = new NpyReader(in);
        StoredArray array = reader.header(size);
        return ElementReader.read(in, size - reader.position, array);
    }

    private StoredArray header(long size) throws IOException {
        String magic = text((int) Math.min(size, NpyHeader.MAGIC.length()));
        if (!NpyHeader.MAGIC.startsWith(magic)) {
            throw new IOException("not a .npy file");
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

    private String text(int bytes) throws IOException {
        return StandardCharsets.ISO_8859_1.decode(next(bytes)).toString();
    }

    private ByteBuffer next(int bytes) throws IOException {
        ByteBuffer read = StoredArray.header(in, position, bytes);
        position += bytes;
        return read;
    }
}
