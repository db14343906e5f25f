package dev.himada.cli;

import dev.himada.cli.tensor.ArrayFile;
import dev.himada.cli.tensor.Tensor;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Makes {@code .npy} files without the product's writer. */
record NpyFiles(Path folder) {
    static Tensor read(Path file) {
        return new ArrayFile(file, null).read();
    }

    Path f32(String name, String shape, double... values) throws IOException {
        return file(name, 1, "<f4", false, shape, values);
    }

    Path file(String name, int version, String descr, boolean fortran, String shape, double... values)
            throws IOException {
        String header = "{'shape': (" + shape + "), 'descr': '" + descr + "', 'fortran_order': "
                + (fortran ? "True" : "False") + "}\n";
        ByteBuffer bytes =
                ByteBuffer.allocate(12 + header.length() + 8 * values.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put("\u0093NUMPY".getBytes(StandardCharsets.ISO_8859_1)).putShort((short) version);
        if (version == 1) {
            bytes.putShort((short) header.length());
        } else {
            bytes.putInt(header.length());
        }
        bytes.put(header.getBytes(StandardCharsets.ISO_8859_1));
        bytes.order(descr.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        for (double value : values) {
            if (descr.endsWith("1")) {
                bytes.put((byte) (int) value);
            } else if (descr.endsWith("2")) {
                bytes.putShort(descr.endsWith("f2") ? Float.floatToFloat16((float) value) : (short) (int) value);
            } else if (descr.matches(".[iu]4")) {
                bytes.putInt((int) (long) value);
            } else if (descr.matches(".[iu]8")) {
                bytes.putLong(new BigDecimal(value).toBigInteger().longValue());
            } else if (descr.endsWith("4")) {
                bytes.putFloat((float) value);
            } else {
                bytes.putDouble(value);
            }
        }
        return Files.write(folder.resolve(name), Arrays.copyOf(bytes.array(), bytes.position()));
    }
}
