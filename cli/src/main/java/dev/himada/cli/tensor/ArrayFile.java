package dev.himada.cli.tensor;

import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.workload.ElementType;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A file as the user names it: {@code rows.npy}, or {@code model.safetensors:name} for one array of several.
 *
 * @param name the array's name, if one was given
 */
public record ArrayFile(Path path, @Nullable String name) {
    /** What a file holds. Each binary format is named after its extension. */
    public enum Format {
        NPY,
        NPZ,
        SAFETENSORS,
        FVECS,
        IVECS,
        BVECS,
        TEXT
    }

    /** How the stub starts that a clone has in place of a large file that was not fetched. */
    private static final String LFS_POINTER = "version https://git-lfs";

    /** Both paths and names may hold colons, so the path is the longest start of the text that is a file. */
    public static ArrayFile parse(String text) {
        // Unlike Path, File takes any text, on Windows too.
        if (!new File(text).exists()) {
            for (int colon = text.lastIndexOf(':'); colon > 0; colon = text.lastIndexOf(':', colon - 1)) {
                if (new File(text.substring(0, colon)).isFile()) {
                    return new ArrayFile(Path.of(text.substring(0, colon)), text.substring(colon + 1));
                }
            }
        }
        return new ArrayFile(Path.of(text), null);
    }

    /**
     * Returns the format that the extension stands for, unless the file starts as one of NumPy's does.
     *
     * @throws CommandException if it is no regular file, cannot be read, or has no names although one was given
     */
    public Format format() {
        String start = start();
        Format format = start.startsWith(NpyHeader.MAGIC) ? Format.NPY : byExtension();
        if (format == Format.NPY && start.startsWith("PK")) {
            format = Format.NPZ;
        }
        if (name != null && format != Format.NPZ && format != Format.SAFETENSORS) {
            throw CommandException.badFile(
                    this, "no such file, and only the arrays of .npz and .safetensors files have names");
        }
        return format;
    }

    private Format byExtension() {
        String upper = path.toString().toUpperCase(Locale.ROOT);
        for (Format format : Format.values()) {
            if (upper.endsWith("." + format)) {
                return format;
            }
        }
        return Format.TEXT;
    }

    private String start() {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw CommandException.badFile(path, "not a regular file");
        }
        try (InputStream in = Files.newInputStream(path)) {
            return new String(in.readNBytes(LFS_POINTER.length()), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw CommandException.badFile(path, CommandException.reason(e));
        }
    }

    /**
     * Returns the array in a binary file.
     *
     * @throws CommandException naming the file and the cause, if it holds anything else or cannot be read
     */
    public Tensor read() {
        String start = start();
        if (start.isEmpty() || start.equals(LFS_POINTER)) {
            throw CommandException.badFile(
                    path, start.isEmpty() ? "the file is empty" : "it is only a Git LFS pointer: run git lfs pull");
        }
        try {
            return switch (format()) {
                case NPY, TEXT -> NpyReader.read(path);
                case NPZ -> NpzReader.read(path, name);
                case SAFETENSORS -> SafetensorsReader.read(path, name);
                case FVECS -> VecsReader.read(path, ElementType.F32);
                case IVECS -> VecsReader.read(path, ElementType.I32);
                case BVECS -> VecsReader.read(path, ElementType.U8);
            };
        } catch (IOException e) {
            throw CommandException.badFile(this, CommandException.reason(e));
        }
    }

    @Override
    public String toString() {
        return name == null ? path.toString() : path + ":" + name;
    }
}
