package dev.himada.kernels.natives;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.himada.internal.UnavailableException;
import dev.himada.kernels.platform.PrivateTempDir;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.CRC32;

/** The shared library from the jar, loaded. It is unloaded with this class. */
@SuppressWarnings("restricted") // Calling native code is this module's purpose.
final class Binary {
    private final SymbolLookup library;
    private final String hash;

    /** Every question to the processor has this one signature. It is linked only where JNI cannot be used. */
    private static final class Downcall {
        static final MethodHandle ASK = Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_INT));
    }

    private Binary(SymbolLookup library, String hash) {
        this.library = library;
        this.hash = hash;
    }

    static Binary load() throws IOException, UnavailableException {
        String name = System.mapLibraryName("himada");
        byte[] bytes = read(platform(), name);
        List<String> problems = new ArrayList<>();
        for (Path parent : PrivateTempDir.candidates()) {
            try {
                return load(PrivateTempDir.create(parent), name, bytes);
            } catch (IOException | UnsatisfiedLinkError e) {
                // The next folder may be writable, private, or not mounted noexec.
                problems.add(e.toString());
            }
        }
        throw new IOException(problems.isEmpty() ? "there is no temporary folder" : String.join("; ", problems));
    }

    /** Returns the jar's folder for this platform, such as {@code linux-x86-64}. */
    static String platform() {
        String os = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        String arch = System.getProperty("os.arch");
        return (os.startsWith("mac") ? "darwin" : os.startsWith("windows") ? "win32" : os) + "-"
                + (arch.equals("amd64") || arch.equals("x86_64") ? "x86-64" : arch);
    }

    private static Binary load(Path directory, String name, byte[] bytes) throws IOException {
        Path file = directory.resolve(name);
        try {
            // Unlike a channel, a stream survives the interrupt of a caller that is loading the kernels.
            try (OutputStream out = new FileOutputStream(file.toFile())) {
                out.write(bytes);
            }
            System.load(file.toString());
            // JDK 21 denies native access to this call alone, and not to the loading.
            MemorySegment unused = MemorySegment.NULL.reinterpret(0);
            Jni.probe();
            return new Binary(SymbolLookup.loaderLookup(), hash(bytes));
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

    /** Calls a function that describes the processor. */
    int ask(String name, int argument) {
        return ask(address(name), argument);
    }

    static int ask(long function, int argument) {
        if (Jni.linked()) {
            return Jni.ask(function, argument);
        }
        try {
            return (int) Downcall.ASK.invokeExact(MemorySegment.ofAddress(function), argument);
        } catch (Throwable e) {
            throw Downcalls.rethrow(e);
        }
    }

    /** Returns whether this machine can run an instruction set, or an extension of one. */
    boolean runs(String feature) {
        // A library has probes only for the sets of its own architecture.
        return has("runs_" + feature) && ask("runs_" + feature, 0) != 0;
    }

    boolean has(String name) {
        return library.find("himada_" + name).isPresent();
    }

    /** Returns the address of a symbol. It is a number, because a segment would have its scope checked on each call. */
    long address(String name) {
        return address(library, name);
    }

    static long address(SymbolLookup library, String name) {
        Optional<MemorySegment> symbol = library.find("himada_" + name);
        if (symbol.isEmpty()) {
            throw new UnsatisfiedLinkError("the kernel library has no himada_" + name);
        }
        return symbol.get().address();
    }

    int constant(String name) {
        int[] value = new int[1];
        // A bulk copy needs no variable handle, the first of which costs milliseconds to make.
        MemorySegment.ofArray(value)
                .copyFrom(MemorySegment.ofAddress(address(name)).reinterpret(Integer.BYTES));
        return value[0];
    }
}
