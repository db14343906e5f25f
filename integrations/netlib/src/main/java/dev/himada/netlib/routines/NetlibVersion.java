package dev.himada.netlib.routines;

import dev.ludovic.netlib.blas.BLAS;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;

/** Checks the version of netlib, because another may have routines that {@link RoutedBlas} lacks. */
public final class NetlibVersion {
    public static final boolean SUPPORTED = check();

    private NetlibVersion() {}

    private static boolean check() {
        Properties maven = new Properties();
        try (InputStream in =
                BLAS.class.getResourceAsStream("/META-INF/maven/dev.ludovic.netlib/blas/pom.properties")) {
            if (in != null) {
                maven.load(in);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String version = maven.getProperty("version", "unknown");
        boolean supported = version.startsWith("3.2.");
        if (!supported) {
            System.getLogger("dev.himada.netlib")
                    .log(
                            System.Logger.Level.WARNING,
                            "himada-netlib supports netlib 3.2, but its version is " + version
                                    + ", so netlib's own BLAS is used.");
        }
        return supported;
    }
}
