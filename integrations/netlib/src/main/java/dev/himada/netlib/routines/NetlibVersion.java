package dev.himada.netlib.routines;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.stream.Stream;

/** Checks that netlib has no routine that {@link RoutedBlas} lacks. Its version number does not tell, and a fat jar may have none. */
public final class NetlibVersion {
    public static final boolean SUPPORTED = isComplete(RoutedBlas.class);

    private NetlibVersion() {}

    static boolean isComplete(Class<?> blas) {
        List<String> missing = Stream.of(blas.getMethods())
                .filter(method -> Modifier.isAbstract(method.getModifiers()))
                .map(Method::getName)
                .distinct()
                .toList();
        if (!missing.isEmpty()) {
            System.getLogger("dev.himada.netlib")
                    .log(
                            System.Logger.Level.WARNING,
                            "This version of netlib has routines that himada-netlib lacks, so netlib's own BLAS is used: "
                                    + missing);
        }
        return missing.isEmpty();
    }
}
