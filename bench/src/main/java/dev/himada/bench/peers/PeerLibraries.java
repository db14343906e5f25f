package dev.himada.bench.peers;

import dev.himada.internal.jdk21.Jdk21;
import dev.himada.tools.terminal.CommandException;
import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.blas.JavaBLAS;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.lucene.util.Version;
import org.ejml.EjmlVersion;
import org.jspecify.annotations.Nullable;

/** Finds the libraries that the engine is compared with. */
public final class PeerLibraries {
    /** Held here, because a logger that is collected forgets its level. */
    private static final Logger LOG = Logger.getLogger("dev.ludovic.netlib");

    private PeerLibraries() {}

    /** Returns the file of each native library that is present, and notes each peer's version or how to install it. */
    public static Map<NativePeer, String> find(Function<NativePeer, @Nullable Path> named, Consumer<String> notes) {
        notes.accept("lucene: " + Version.LATEST);
        // netlib's version is read from the name of its jar, the one place that always has it.
        String jar =
                BLAS.class.getProtectionDomain().getCodeSource().getLocation().getPath();
        notes.accept("netlib: " + jar.replaceAll(".*/(blas-)?|\\.jar$", "") + ", "
                + netlib().getClass().getSimpleName());
        notes.accept("ejml: " + EjmlVersion.VERSION);
        Map<NativePeer, String> libraries = new EnumMap<>(NativePeer.class);
        for (NativePeer peer : NativePeer.values()) {
            notes.accept(peer.label() + ": " + search(peer, named.apply(peer), libraries));
        }
        return libraries;
    }

    /** Adds a peer to the libraries if it is present, and returns what to say of it. */
    private static String search(NativePeer peer, @Nullable Path named, Map<NativePeer, String> libraries) {
        if (Jdk21.RUNNING && peer != NativePeer.FAISS) {
            return "left out, because JDK 21 cannot hand it an array in place";
        }
        for (String file :
                named == null ? peer.names() : List.of(named.toAbsolutePath().toString())) {
            try {
                String version = peer.version(file);
                libraries.put(peer, file);
                return version;
            } catch (IllegalArgumentException e) {
                if (named != null) {
                    throw CommandException.badFile(
                            named, "cannot be loaded as " + peer.label() + ": " + e.getMessage());
                }
            }
        }
        return "missing. Install " + peer.packages + ", and if it is not on the library path pass --" + peer.label()
                + " FILE";
    }

    /** Returns netlib's Vector API implementation, or fails: a comparison with its scalar fallback would be unfair. */
    static BLAS netlib() {
        LOG.setLevel(Level.SEVERE);
        BLAS blas = JavaBLAS.getInstance();
        if (!blas.getClass().getSimpleName().equals("VectorBLAS")) {
            throw CommandException.failed(
                    "netlib runs " + blas.getClass().getSimpleName() + ", not its Vector API code");
        }
        return blas;
    }
}
