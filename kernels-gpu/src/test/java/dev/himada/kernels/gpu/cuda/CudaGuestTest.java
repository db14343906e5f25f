package dev.himada.kernels.gpu.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.StandInLibrary;
import dev.himada.ops.gemm.Gemm;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sharing a process and a device with others, on a stand-in for the driver and for cuBLAS. */
class CudaGuestTest {
    private static final long OURS = 11;
    private static final long THEIRS = 22;

    private final Deque<Long> contexts = new ArrayDeque<>(List.of(THEIRS));
    private final List<Long> usedIn = new ArrayList<>();
    private long freeBytes;

    private final StandInLibrary library = new StandInLibrary()
            .define("cuDevicePrimaryCtxRetain", arguments -> StandInLibrary.store(arguments[0], OURS))
            .define("cuCtxPushCurrent_v2", arguments -> contexts.offerFirst(arguments[0]) ? 0 : 1)
            .define("cuCtxPopCurrent_v2", unused -> contexts.pollFirst() == null ? 1 : 0)
            .define(
                    "cuCtxSetCurrent",
                    arguments -> contexts.pollFirst() != null && contexts.offerFirst(arguments[0]) ? 0 : 1)
            .define("cuMemGetInfo_v2", arguments -> StandInLibrary.store(arguments[0], freeBytes));

    private CudaDriver open() {
        return new CudaDriver(new Cuda(library.open()), 0, new Cublas(library.open()));
    }

    private static void multiply(CudaDriver driver) {
        driver.blas().orElseThrow().gemv(0, Element.F32, Gemm.dense(1, 1, 1, 0L, 0L, 0L));
    }

    @Test
    void theThreadKeepsItsOwnContext() {
        for (String function : List.of("cuMemAlloc_v2", "cuMemFree_v2", "cublasSgemv_v2")) {
            library.define(function, unused -> usedIn.add(contexts.peekFirst()) ? 0 : 1);
        }
        library.define("cuStreamSynchronize", unused -> 700);
        CudaDriver driver = open();
        driver.free(driver.allocate(4096));
        multiply(driver);
        assertThatThrownBy(() -> driver.synchronize(0)).isInstanceOf(DeviceFailure.class);
        driver.close();
        assertThat(usedIn).containsExactly(OURS, OURS, OURS);
        assertThat(contexts).containsExactly(THEIRS);
    }

    @ParameterizedTest
    @CsvSource({"1, true", "8000, false"})
    void cublasThatCannotStartOnAFullDeviceIsOnlyShortOfMemory(long freeMegabytes, boolean shortage) {
        freeBytes = freeMegabytes << 20;
        library.define("cublasCreate_v2", unused -> 1);
        assertThatThrownBy(() -> multiply(open()))
                .isInstanceOfSatisfying(
                        DeviceFailure.class, e -> assertThat(e.outOfMemory()).isEqualTo(shortage));
    }
}
