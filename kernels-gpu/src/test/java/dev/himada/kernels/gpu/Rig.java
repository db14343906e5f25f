package dev.himada.kernels.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.himada.AdaptationEvent;
import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Storage;
import dev.himada.engine.Internals;
import dev.himada.internal.Shape;
import dev.himada.internal.UnavailableException;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.kernels.gpu.cuda.CudaBackend;
import dev.himada.kernels.gpu.driver.Driver;
import dev.himada.kernels.gpu.opencl.OpenClBackend;
import dev.himada.ops.device.Accelerator;
import dev.himada.ops.device.DeviceBackend;
import dev.himada.policy.Measurement;
import dev.himada.policy.Timing;
import dev.himada.store.Profile;
import dev.himada.store.ProfileStore;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A real OpenCL device, which can be made to fail or to run hot. Tests are skipped where there is none. */
public final class Rig implements DeviceBackend {
    final AtomicInteger opened = new AtomicInteger();
    final AtomicInteger liveBuffers = new AtomicInteger();
    final AtomicInteger liveEvents = new AtomicInteger();
    final List<AdaptationEvent> events = new CopyOnWriteArrayList<>();
    volatile double celsius = Double.NaN;

    /** If set, the device has an {@link EagerBlas}, whose products this counts. */
    AtomicInteger vendorProducts;

    private boolean tensorCores;

    private final AtomicInteger countdown = new AtomicInteger(-1);
    private volatile String failing = "";
    private volatile DeviceFailure.Kind kind;

    Rig() {
        try {
            new OpenClBackend().list();
        } catch (UnavailableException e) {
            assumeTrue(false, e.getMessage() + ": install PoCL (Debian's pocl-opencl-icd) to run this test");
        }
    }

    /** Has a driver method fail once, after this many more calls of it. */
    void fail(String method, int after, DeviceFailure.Kind how) {
        failing = method;
        kind = how;
        countdown.set(after);
    }

    EngineBuilder builder(Path home) {
        EngineBuilder builder = AdaptiveEngine.builder()
                .home(home)
                .startupBudget(Duration.ZERO)
                .backends("native", "opencl")
                .listener(events::add);
        Internals.of(builder).devices = List.of(this);
        return builder;
    }

    /** Returns a builder for {@code cpu}, for {@code opencl} with a stand-in for tensor cores, or for {@code cuda} if there is such a GPU. */
    static EngineBuilder on(String kind, Path home) {
        if (kind.equals("opencl")) {
            Rig rig = new Rig();
            rig.vendorProducts = new AtomicInteger();
            rig.tensorCores = true;
            return rig.builder(home);
        }
        try {
            assumeTrue(kind.equals("cpu") || !new CudaBackend().list().isEmpty());
        } catch (UnavailableException e) {
            assumeTrue(false, e.getMessage());
        }
        return AdaptiveEngine.builder().home(home).startupBudget(Duration.ZERO).device(kind);
    }

    static FloatMatrix gaussian(int rows, int cols, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        float[] values = new float[rows * cols];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) random.nextGaussian();
        }
        return FloatMatrix.of(values, rows, cols);
    }

    /** Returns an engine that sends every call of a family to the device, and races nothing. */
    AdaptiveEngine pinned(Path home, String family, long... shape) {
        AdaptiveEngine engine = builder(home).pin(family, "opencl").frozen(true).start();
        engine.tune(family, Storage.HEAP, shape);
        assertThat(engine.selectedName(family, Storage.HEAP, shape)).isEqualTo("opencl");
        return engine;
    }

    /** Returns a builder that is frozen to a profile in which the device beats {@code scalar} at one length of sum. */
    EngineBuilder favouring(Path home, int length) throws IOException {
        try (AdaptiveEngine engine = builder(home).device("opencl").start()) {
            Profile.Entry entry = new Profile.Entry(
                    "sum.f32",
                    Storage.HEAP,
                    engine.explain("sum.f32", Storage.HEAP, length).bucket(),
                    new Measurement(
                            Shape.vector(length),
                            Map.of("opencl", new Timing(1e6, 0, false), "scalar", new Timing(2e6, 0, false)),
                            "opencl",
                            false,
                            Measurement.Conditions.QUIET),
                    Instant.EPOCH);
            ProfileStore store =
                    new ProfileStore(home.resolve("other"), Internals.of(engine).fingerprint());
            store.save(List.of(entry), unused -> {});
            return builder(home).profile(store.file()).frozen(true);
        }
    }

    @Override
    public String name() {
        return "opencl";
    }

    @Override
    public List<Listing> list() throws UnavailableException {
        return new OpenClBackend().list();
    }

    @Override
    public Accelerator open(Request request) throws UnavailableException {
        opened.incrementAndGet();
        Request named =
                new Request(true, request.index(), request.memoryLimit(), null, request.workers(), request.observer());
        return new OpenClBackend().open(named, this::watched);
    }

    private Driver watched(Driver real) {
        return (Driver) Proxy.newProxyInstance(
                Driver.class.getClassLoader(), new Class<?>[] {Driver.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals(failing) && countdown.getAndDecrement() == 0) {
                        throw new DeviceFailure(kind, "planted");
                    }
                    if (method.getName().equals("blas") && vendorProducts != null) {
                        return Optional.of(new EagerBlas(real, vendorProducts, tensorCores));
                    }
                    if (method.getName().equals("heat")) {
                        return new Accelerator.Heat(celsius, 90, 0);
                    }
                    try {
                        Object result = method.invoke(real, arguments);
                        switch (method.getName()) {
                            case "allocate", "pin" -> liveBuffers.incrementAndGet();
                            case "free", "unpin" -> liveBuffers.decrementAndGet();
                            case "mark" -> liveEvents.incrementAndGet();
                            case "discard" -> liveEvents.decrementAndGet();
                            default -> {}
                        }
                        return result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    /** Returns small integers, whose sums and products are exact. */
    static float[] integers(int length, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = random.nextInt(9) - 4;
        }
        return values;
    }

    static float[] product(float[] a, float[] b, int m, int k, int n) {
        float[] c = new float[m * n];
        for (int i = 0; i < m; i++) {
            for (int p = 0; p < k; p++) {
                for (int j = 0; j < n; j++) {
                    c[i * n + j] += a[i * k + p] * b[p * n + j];
                }
            }
        }
        return c;
    }

    public static void await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + 60_000_000_000L;
        while (!condition.getAsBoolean()) {
            assertThat(deadline - System.nanoTime()).as("time left to wait").isPositive();
            LockSupport.parkNanos(2_000_000);
        }
    }
}
