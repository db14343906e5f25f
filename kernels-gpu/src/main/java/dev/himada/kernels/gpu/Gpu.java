package dev.himada.kernels.gpu;

import dev.himada.ops.device.DeviceBackend;
import dev.himada.spi.Family;
import dev.himada.spi.device.BufferPool;
import dev.himada.spi.device.DeviceFailure;
import dev.himada.spi.device.DeviceObserver;
import dev.himada.spi.memory.Element;
import dev.himada.spi.parallel.Workers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** A device with its pools and loaded kernels. One call has it at a time, and spreads its work over lanes. */
final class Gpu {
    /** Operands move in pieces of this size, so that copying one overlaps the transfer and the work of others. */
    static final long PIECE_BYTES = 16 << 20;

    private static final long IDLE_PINNED_BYTES = 256 << 20;

    final Driver driver;
    final Workers workers;
    final DeviceObserver observer;
    final BufferPool<Long> buffers;
    final BufferPool<Driver.Pinned> staging;

    private final ReentrantLock lock = new ReentrantLock();
    private final Map<String, Driver.Routine> routines = new HashMap<>();
    private final List<Lane> lanes = new ArrayList<>();
    private boolean closed;

    Gpu(Driver driver, DeviceBackend.Request request) {
        this.driver = driver;
        this.workers = request.workers();
        this.observer = request.observer();
        long limit = Math.min(request.memoryLimit(), driver.hardware().memory());
        // Idle buffers are memory that other programs cannot have.
        this.buffers = new BufferPool<>(driver::allocate, driver::free, limit, limit / 8, observer);
        this.staging = new BufferPool<>(driver::pin, driver::unpin, Long.MAX_VALUE, IDLE_PINNED_BYTES, null);
    }

    /** Runs an action with the device to itself. */
    <T> T exclusively(Supplier<T> action) {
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

    /** Returns a lane, whose work is counted under {@code family} from now on. */
    Lane lane(int number, Family<?> family) {
        return lane(number).serving(family.name(), family.element());
    }

    Lane lane(int number) {
        while (lanes.size() <= number) {
            lanes.add(new Lane(this, lanes.size(), driver.newStream()));
        }
        return lanes.get(number);
    }

    /** Ends whatever the lanes from {@code first} on are doing. */
    void abandon(int first) {
        lanes.stream().skip(first).forEach(Lane::abandon);
    }

    Driver.Routine routine(Element element, String kernel) {
        String key = kernel + element;
        observer.lookedUpKernel(routines.containsKey(key));
        return routines.computeIfAbsent(key, _ -> driver.load(element, kernel));
    }

    void close() {
        lock.lock();
        try {
            if (!closed) {
                closed = true;
                abandon(0);
                buffers.drain();
                staging.drain();
                driver.close();
            }
        } finally {
            lock.unlock();
        }
    }
}
