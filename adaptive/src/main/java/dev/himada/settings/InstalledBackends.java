package dev.himada.settings;

import dev.himada.internal.Backend;
import dev.himada.ops.device.DeviceBackend;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The back ends that are installed, each made only when it is asked for. Himada's own are looked up by class name, because a fat
 * jar may have kept only one of their services files. The service loader then adds other people's, and Himada's own on the module
 * path, where their packages are not exported. The services files also keep these classes in a minimised jar.
 */
public final class InstalledBackends<T> implements Iterator<T> {
    // Whole names, so that a tool which relocates the classes rewrites these too.
    private static final List<String> OWN_CPU = List.of(
            "dev.himada.kernels.scalar.ScalarBackend",
            "dev.himada.kernels.vector.VectorBackend",
            "dev.himada.kernels.natives.NativeBackend",
            "dev.himada.kernels.blas.BlasBackend");
    private static final List<String> OWN_DEVICES =
            List.of("dev.himada.kernels.gpu.cuda.CudaBackend", "dev.himada.kernels.gpu.opencl.OpenClBackend");

    private final Class<T> service;
    private final Iterator<String> own;
    private final Iterator<T> declared;
    private final Set<Class<?>> seen = new HashSet<>();
    private @Nullable T next;

    private InstalledBackends(Class<T> service, List<String> own) {
        this.service = service;
        this.own = own.iterator();
        this.declared = ServiceLoader.load(service, InstalledBackends.class.getClassLoader())
                .iterator();
    }

    /** Returns the CPU back ends. On a class path, the scalar one is first. */
    public static Iterator<Backend> cpu() {
        return new InstalledBackends<>(Backend.class, OWN_CPU);
    }

    /** Returns the GPU back ends. */
    public static List<DeviceBackend> devices() {
        List<DeviceBackend> found = new ArrayList<>();
        new InstalledBackends<>(DeviceBackend.class, OWN_DEVICES).forEachRemaining(found::add);
        return found;
    }

    @Override
    public boolean hasNext() {
        while (next == null && (own.hasNext() || declared.hasNext())) {
            T backend = own.hasNext() ? create(own.next()) : declared.next();
            if (backend != null && seen.add(backend.getClass())) {
                next = backend;
            }
        }
        return next != null;
    }

    @Override
    public T next() {
        T backend = hasNext() ? next : null;
        if (backend == null) {
            throw new NoSuchElementException();
        }
        next = null;
        return backend;
    }

    /** Returns null if the back end's jar is absent, or is a module. */
    private @Nullable T create(String name) {
        try {
            return Class.forName(name).asSubclass(service).getConstructor().newInstance();
        } catch (ClassNotFoundException | IllegalAccessException e) {
            return null;
        } catch (ReflectiveOperationException e) {
            throw new ServiceConfigurationError("cannot create " + name, e);
        }
    }
}
