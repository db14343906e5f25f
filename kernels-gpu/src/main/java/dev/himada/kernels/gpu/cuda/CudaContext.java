package dev.himada.kernels.gpu.cuda;

import dev.himada.internal.device.DeviceFailure;
import dev.himada.kernels.gpu.driver.DriverLibrary;

/**
 * A device's primary context, which other libraries in the process share. It is current only during each call, because
 * the thread may be using another device, and because a virtual thread may move to another carrier between calls.
 */
final class CudaContext {
    private static final String PUSH = "cuCtxPushCurrent_v2";
    private static final String POP = "cuCtxPopCurrent_v2";

    private static final int MAJOR_CAPABILITY = 75;

    private final Cuda cuda;
    private final int device;
    private final long handle;

    CudaContext(Cuda cuda, int device) {
        this.cuda = cuda;
        this.device = device;
        cuda.library.prepare(POP, 0L);
        this.handle = DriverLibrary.result(out -> cuda.call("cuDevicePrimaryCtxRetain", out, device));
    }

    /** Calls a function of the driver, and throws if it fails. */
    void call(String function, Object... arguments) {
        cuda.check(function, status(cuda.library, function, arguments));
    }

    /** Calls a function of any library, and returns its status. */
    int status(DriverLibrary library, String function, Object... arguments) {
        library.prepare(function, arguments);
        cuda.call(PUSH, handle);
        try {
            return library.call(function, arguments);
        } finally {
            cuda.library.call(POP, 0L);
        }
    }

    /** Frees an object. It does not throw, since a device that has failed must still be closed. */
    void release(DriverLibrary library, String function, long object) {
        try {
            int unused = status(library, function, object);
        } catch (DeviceFailure e) {
            // The context is lost, and the object with it.
        }
    }

    /** Returns whether the device multiplies bf16, as all do from compute capability 8.0 on. */
    boolean hasBf16() {
        return cuda.attribute(device, MAJOR_CAPABILITY) >= 8;
    }

    long freeBytes() {
        return DriverLibrary.result(free -> DriverLibrary.result(total -> call("cuMemGetInfo_v2", free, total)));
    }

    void close() {
        cuda.library.call("cuDevicePrimaryCtxRelease_v2", device);
    }
}
