package dev.himada.conformance;

import dev.himada.internal.Family;
import dev.himada.internal.check.Depth;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Properties;

/**
 * The bits of deterministic mode, as a hash for each family and depth. They change with the trials as well as with the
 * kernels; docs/adding-a-kernel.md says how to renew them.
 */
final class PinnedHashes {
    private static final Properties PINNED = new Properties();

    static {
        try (InputStream in = PinnedHashes.class.getResourceAsStream("exact-hashes.properties")) {
            PINNED.load(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private PinnedHashes() {}

    static String of(Family<?> family, Depth depth) {
        return PINNED.getProperty(key(family, depth), "missing");
    }

    static String key(Family<?> family, Depth depth) {
        return family + "." + depth.name().toLowerCase(Locale.ROOT);
    }

    static String text(long hash) {
        return HexFormat.of().toHexDigits(hash);
    }
}
