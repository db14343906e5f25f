package dev.ludovic.netlib.blas;

import dev.himada.AdaptiveEngine;
import dev.himada.netlib.routines.NetlibVersion;
import dev.himada.netlib.routines.RoutedBlas;
import org.jspecify.annotations.Nullable;

/** Takes the place of netlib's class of this name. It makes the choices that netlib would, and puts Himada in front of each. */
final class InstanceBuilder {
    private static final System.Logger LOG = System.getLogger("dev.himada.netlib");
    private static final JavaBLAS JAVA = chooseJava();
    private static final @Nullable NativeBLAS NATIVE = chooseNative();

    private InstanceBuilder() {}

    public static BLAS blas() {
        return NATIVE == null ? JAVA : NATIVE;
    }

    public static JavaBLAS javaBlas() {
        return JAVA;
    }

    public static NativeBLAS nativeBlas() {
        if (NATIVE == null) {
            throw new IllegalStateException("netlib found no native BLAS");
        }
        return NATIVE;
    }

    private static JavaBLAS chooseJava() {
        JavaBLAS stock = ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent()
                ? VectorBLAS.getInstance()
                : Java11BLAS.getInstance();
        if (!NetlibVersion.SUPPORTED) {
            return stock;
        }
        LOG.log(System.Logger.Level.INFO, "netlib's BLAS runs on Himada.");
        return new RoutedBlas(stock, AdaptiveEngine::shared);
    }

    private static @Nullable NativeBLAS chooseNative() {
        try {
            NativeBLAS stock = Boolean.parseBoolean(System.getProperty(BLAS.ALLOW_NATIVE_BLAS, "true"))
                    ? JNIBLAS.getInstance()
                    : null;
            return stock != null && NetlibVersion.SUPPORTED ? new RoutedBlas(stock, AdaptiveEngine::shared) : stock;
        } catch (LinkageError | RuntimeException e) {
            LOG.log(System.Logger.Level.DEBUG, "netlib found no native BLAS", e);
            return null;
        }
    }
}
