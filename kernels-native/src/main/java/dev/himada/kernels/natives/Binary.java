package dev.himada.kernels.natives;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import dev.himada.spi.UnavailableException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;

/** The shared library from the jar, loaded. JNA unloads it when this is collected, so the loader keeps it. */
final class Binary {
    private final NativeLibrary library;
    private final String hash;

    private Binary(NativeLibrary library, String hash) {
        this.library = library;
        this.hash = hash;
    }

    static Binary load() throws IOException, UnavailableException {
        String name = System.mapLibraryName("himada");
        byte[] bytes = read(Platform.RESOURCE_PREFIX, name);
        List<String> problems = new ArrayList<>();
        for (Path parent : Shelter.candidates()) {
            try {
                return load(Shelter.create(parent), name, bytes);
            } catch (IOException | UnsatisfiedLinkError e) {
                // The next folder may be writable, private, or not mounted noexec.
                problems.add(e.toString());
            }
        }
        throw new IOException(problems.isEmpty() ? "there is no temporary folder" : String.join("; ", problems));
    }

    private static Binary load(Path directory, String name, byte[] bytes) throws IOException {
        Path file = directory.resolve(name);
        try {
            Files.write(file, bytes);
            return new Binary(NativeLibrary.getInstance(file.toString()), hash(bytes));
        } finally {
            delete(file);
            delete(directory);
        }
    }

    /** A platform folder is not a package name, so a module does not hide it. */
    static byte[] read(String platform, String name) throws IOException, UnavailableException {
        try (InputStream in = Binary.class.getResourceAsStream("/" + platform + "/" + name)) {
            if (in == null) {
                throw new UnavailableException(
                        "this build has no kernel library for " + platform,
                        "use a release, or build Himada here with a C compiler installed");
            }
            return in.readAllBytes();
        }
    }

    /** A network file system may refuse while the library is mapped, which is no reason to do without it. */
    private static void delete(Path path) {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            System.getLogger(Binary.class.getName()).log(System.Logger.Level.DEBUG, "cannot delete " + path, e);
        }
    }

    /** This only tells builds apart, and a checksum is far quicker than a digest in a cold JVM. */
    private static String hash(byte[] bytes) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        return HexFormat.of().toHexDigits((long) bytes.length << Integer.SIZE | checksum.getValue());
    }

    String hash() {
        return hash;
    }

    /** Returns a function, for JNA to call where speed does not matter. */
    Function function(String name) {
        return library.getFunction("himada_" + name);
    }

    /** Returns whether this machine can run an instruction set, or an extension of one. */
    boolean runs(String feature) {
        try {
            return function("runs_" + feature).invokeInt(new Object[0]) != 0;
        } catch (UnsatisfiedLinkError _) {
            // A library has probes only for the sets of its own architecture.
            return false;
        }
    }

    /** Returns the address of a function, for a downcall. */
    MemorySegment address(String name) {
        return MemorySegment.ofAddress(Pointer.nativeValue(function(name)));
    }

    int constant(String name) {
        return library.getGlobalVariableAddress("himada_" + name).getInt(0);
    }
}
