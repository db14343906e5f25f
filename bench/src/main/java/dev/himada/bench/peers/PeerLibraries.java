package dev.himada.bench.peers;

import dev.himada.internal.jdk21.Jdk21;
import dev.himada.tools.terminal.CommandException;
import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.blas.JavaBLAS;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.lucene.util.Version;
import org.ejml.EjmlVersion;
import org.jspecify.annotations.Nullable;

/** The native libraries that were found, and a line on each peer: its version, or how to install it. */
public record PeerLibraries(Map<NativePeer, String> libraries, List<String> notes) {
    /** Held here, because a logger that is collected forgets its level. */
    private static final Logger LOG = Logger.getLogger("dev.ludovic.netlib");

    public static PeerLibraries find(Function<NativePeer, @Nullable Path> named) {
        PeerLibraries peers = new PeerLibraries(new EnumMap<>(NativePeer.class), new ArrayList<>());
        peers.notes.add("lucene: " + Version.LATEST);
        // netlib's version is read from the name of its jar, the one place that always has it.
        String jar =
                BLAS.class.getProtectionDomain().getCodeSource().getLocation().getPath();
        peers.notes.add("netlib: " + jar.replaceAll(".*/(blas-)?|\\.jar$", "") + ", "
                + netlib().getClass().getSimpleName());
        peers.notes.add("ejml: " + EjmlVersion.VERSION);
        for (NativePeer peer : NativePeer.values()) {
            peers.search(peer, named.apply(peer));
        }
        return peers;
    }

    private void search(NativePeer peer, @Nullable Path named) {
        if (Jdk21.RUNNING && peer != NativePeer.FAISS) {
            notes.add(peer.label() + ": left out, because JDK 21 cannot hand it an array in place");
            return;
        }
        for (String file :
                named == null ? peer.names() : List.of(named.toAbsolutePath().toString())) {
            try {
                notes.add(peer.label() + ": " + peer.version(file));
                libraries.put(peer, file);
                return;
            } catch (IllegalArgumentException e) {
                if (named != null) {
                    throw CommandException.badFile(
                            named, "cannot be loaded as " + peer.label() + ": " + e.getMessage());
                }
            }
        }
        notes.add(peer.label() + ": missing. Install " + peer.packages
                + ", and if it is not on the library path pass --" + peer.label() + " FILE");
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
