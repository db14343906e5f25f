package dev.himada.kernels.gpu.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.internal.device.BufferPool;
import dev.himada.kernels.gpu.StandInLibrary;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A stand-in for NVIDIA's driver, which finds a buffer's memory at its first use. The device has room for one buffer. */
class LateAllocationTest {
    private static final int ALLOCATION_FAILURE = -4;

    private final Set<Long> placed = new HashSet<>();
    private long buffers;

    @Test
    void thePoolFreesItsIdleBuffersToMakeRoom() {
        StandInLibrary library = new StandInLibrary()
                .define("clCreateBuffer", unused -> ++buffers)
                .define(
                        "clEnqueueFillBuffer",
                        arguments -> placed.isEmpty() && placed.add(arguments[1]) ? 0 : ALLOCATION_FAILURE)
                .define("clReleaseMemObject", arguments -> placed.remove(arguments[0]) ? 0 : 1);
        OpenClDriver driver = new OpenClDriver(new OpenCl(library.open()), new OpenCl.Unit(1, false, 1 << 20, null));
        BufferPool<Long> pool = new BufferPool<>(driver::allocate, driver::free, 1 << 20, 1 << 20, null);
        pool.give(pool.take(4096));
        long larger = pool.take(8192).memory();
        assertThat(placed).containsExactly(larger);
    }
}
