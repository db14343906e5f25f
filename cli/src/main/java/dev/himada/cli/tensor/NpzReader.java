package dev.himada.cli.tensor;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Reads one array of a {@code .npz} file, which is a zip archive of {@code .npy} files. The array's header must agree
 * with the archive's directory before any element is inflated, and no more is inflated than both declare.
 */
final class NpzReader {
    private static final String SUFFIX = ".npy";

    /** Deflate's best is a run of 258 bytes in two bits. */
    private static final int MAX_INFLATION = 1032;

    private NpzReader() {}

    static Tensor read(Path path, @Nullable String name) throws IOException {
        try (ZipFile zip = open(path)) {
            ZipEntry entry = ArrayNames.choose(arrays(zip), path, name);
            requirePossibleSize(entry, Files.size(path));
            // ZipFile checks neither the length of an entry nor its checksum.
            try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
                Tensor tensor = NpyReader.read(in, entry.getSize());
                if (in.read() >= 0) {
                    throw new ZipException("the array is longer than the directory says");
                }
                if (in.getChecksum().getValue() != entry.getCrc()) {
                    throw new ZipException("the array does not match its checksum");
                }
                return tensor;
            }
        } catch (ZipException | EOFException | IllegalArgumentException e) {
            // The last is how ZipFile reports a name or a comment that is not UTF-8.
            throw new IOException(
                    "not a valid .npz file: " + (e instanceof EOFException ? "it ends early" : e.getMessage()), e);
        }
    }

    private static ZipFile open(Path path) throws IOException {
        try {
            return new ZipFile(path.toFile());
        } catch (NegativeArraySizeException | OutOfMemoryError e) {
            // JDK 21 makes a table for as many entries as a zip64 directory claims, without checking the count.
            throw new ZipException("its directory claims more entries than fit in memory");
        }
    }

    private static Map<String, ZipEntry> arrays(ZipFile zip) throws ZipException {
        Map<String, ZipEntry> arrays = new LinkedHashMap<>();
        for (var entries = zip.entries(); entries.hasMoreElements(); ) {
            ZipEntry entry = entries.nextElement();
            String file = entry.getName();
            if (file.endsWith(SUFFIX)
                    && arrays.put(file.substring(0, file.length() - SUFFIX.length()), entry) != null) {
                throw new ZipException("it holds " + ArrayNames.quote(file) + " twice");
            }
        }
        return arrays;
    }

    private static void requirePossibleSize(ZipEntry entry, long fileBytes) throws ZipException {
        long packed = Math.clamp(entry.getCompressedSize(), 0, fileBytes);
        long most = entry.getMethod() == ZipEntry.STORED ? packed : packed * MAX_INFLATION;
        if (Long.compareUnsigned(entry.getSize(), most) > 0) {
            throw new ZipException("the array claims " + Long.toUnsignedString(entry.getSize()) + " bytes, which the "
                    + packed + " in the file cannot hold");
        }
    }
}
