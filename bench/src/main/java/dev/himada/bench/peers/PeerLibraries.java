package dev.himada.bench.peers;

import dev.himada.tools.terminal.CommandException;
import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.blas.JavaBLAS;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.lucene.util.Version;
import org.ejml.EjmlVersion;
import org.jspecify.annotations.Nullable;

/** The native libraries that were found, and a line on each peer: its version, or how to install it. */
public record PeerLibraries(Map<BlasPeer, String> libraries, List<String> notes) {
    /** Held here, because a logger that is collected forgets its level. */
    private static final Logger LOG = Logger.getLogger("dev.ludovic.netlib");

    public static PeerLibraries find(@Nullable Path openblas, @Nullable Path mkl) {
        PeerLibraries peers = new PeerLibraries(new EnumMap<>(BlasPeer.class), new ArrayList<>());
        peers.notes.add("lucene: " + Version.LATEST);
        // netlib's version is read from the name of its jar, the one place that always has it.
        String jar =
                BLAS.class.getProtectionDomain().getCodeSource().getLocation().getPath();
        peers.notes.add("netlib: " + jar.replaceAll(".*/(blas-)?|\\.jar$", "") + ", "
                + netlib().getClass().getSimpleName());
        peers.notes.add("ejml: " + EjmlVersion.VERSION);
        peers.search(BlasPeer.OPENBLAS, openblas);
        peers.search(BlasPeer.MKL, mkl);
        return peers;
    }

    private void search(BlasPeer blas, @Nullable Path named) {
        for (String file :
                named == null ? blas.names() : List.of(named.toAbsolutePath().toString())) {
            try {
                notes.add(blas.label() + ": " + blas.version(file));
                libraries.put(blas, file);
                return;
            } catch (IllegalArgumentException e) {
                if (named != null) {
                    throw CommandException.badFile(
                            named, "cannot be loaded as " + blas.label() + ": " + e.getMessage());
                }
            }
        }
        notes.add(blas.label() + ": missing. Install " + blas.packages
                + ", and if it is not on the library path pass --" + blas.label() + " FILE");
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
