package dev.himada.kernels.gpu.stream;

import dev.himada.api.Encoding;
import dev.himada.internal.Family;
import dev.himada.internal.device.BufferPool;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.device.DeviceObserver;
import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.Workers;
import dev.himada.kernels.gpu.driver.Driver;
import dev.himada.kernels.gpu.driver.VendorBlas;
import dev.himada.ops.device.DeviceBackend;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An open device with its memory pools, streams and loaded kernels. Only one call uses it at a time. */
public final class GpuContext {
    /** Operands move in pieces of this size, so that copying one overlaps the transfer and the work of others. */
    public static final long PIECE_BYTES = 16 << 20;

    private static final long IDLE_PINNED_BYTES = 256 << 20;
    private static final int MOST_FORMULAS = 256;

    public final Driver driver;
    public final Workers workers;
    public final DeviceObserver observer;
    public final BufferPool<Long> buffers;
    public final BufferPool<Driver.Pinned> staging;

    private final ReentrantLock lock = new ReentrantLock();
    private final Map<String, Driver.LoadedKernel> loadedKernels = new HashMap<>();
    private final List<GpuStream> streams = new ArrayList<>();
    private final Map<FormulaCode, Driver.LoadedKernel> formulas = new HashMap<>();
    private boolean closed;

    /** Frees the memory that is kept only for speed, and returns whether there was any. */
    public BooleanSupplier reclaim = () -> false;

    public GpuContext(Driver driver, DeviceBackend.Request request) {
        this.driver = driver;
        this.workers = request.workers();
        this.observer = request.observer();
        long limit = Math.min(request.memoryLimit(), driver.hardware().memory());
        // Idle buffers are memory that other programs cannot have.
        this.buffers = new BufferPool<>(driver::allocate, driver::free, limit, limit / 8, observer);
        this.staging = new BufferPool<>(driver::pin, driver::unpin, Long.MAX_VALUE, IDLE_PINNED_BYTES, null);
    }

    /** Runs an action while holding the device's lock. */
    public <T> T exclusively(Supplier<T> action) {
        lock.lock();
        try {
            if (closed) {
                throw new DeviceFailure(
                        DeviceFailure.Kind.CLOSED, driver.hardware().name() + " was closed with its engine");
            }
            return action.get();
        } finally {
            lock.unlock();
        }
    }

    /** Returns a stream, whose work is counted under {@code family} from now on. */
    public GpuStream stream(int number, Family<?> family) {
        return stream(number).forFamily(family.name(), family.element());
    }

    public GpuStream stream(int number) {
        while (streams.size() <= number) {
            streams.add(new GpuStream(this, streams.size(), driver.newStream()));
        }
        return streams.get(number);
    }

    /** Discards the queued work of every stream whose number is at least {@code first}. */
    public void abandon(int first) {
        streams.stream().skip(first).forEach(GpuStream::abandon);
    }

    public Driver.LoadedKernel kernel(Element element, String kernel) {
        String key = kernel + element;
        observer.lookedUpKernel(loadedKernels.containsKey(key));
        return loadedKernels.computeIfAbsent(key, absent -> driver.load(element, kernel));
    }

    Driver.LoadedKernel kernel(FormulaCode code) {
        observer.lookedUpKernel(formulas.containsKey(code));
        if (formulas.size() == MOST_FORMULAS && !formulas.containsKey(code)) {
            streams.forEach(GpuStream::settle);
            unloadFormulas();
        }
        return formulas.computeIfAbsent(code, absent -> driver.compile(code.element(), code.compose()));
    }

    private void unloadFormulas() {
        formulas.values().forEach(driver::unload);
        formulas.clear();
    }

    public BufferPool.Lease<Long> take(long bytes) {
        try {
            return buffers.take(bytes);
        } catch (DeviceFailure e) {
            if (e.outOfMemory() && reclaim.getAsBoolean()) {
                return buffers.take(bytes);
            }
            throw e;
        }
    }

    /** Returns the vendor's BLAS if it multiplies halves in an encoding, or else null. */
    public @Nullable VendorBlas tensorCores(Encoding encoding) {
        return driver.blas().filter(blas -> blas.multipliesHalves(encoding)).orElse(null);
    }

    public void close() {
        lock.lock();
        try {
            if (!closed) {
                closed = true;
                abandon(0);
                unloadFormulas();
                buffers.drain();
                staging.drain();
                driver.close();
            }
        } finally {
            lock.unlock();
        }
    }
}
