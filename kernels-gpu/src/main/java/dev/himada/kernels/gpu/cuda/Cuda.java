package dev.himada.kernels.gpu.cuda;

import dev.himada.internal.UnavailableException;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.NativeCopies;
import dev.himada.kernels.gpu.driver.DriverLibrary;

/** The CUDA driver's library, initialised. */
final class Cuda {
    private static final int OUT_OF_MEMORY = 2;
    private static final String REMEDY = "it is optional: it needs an NVIDIA GPU and its driver";

    final DriverLibrary library;

    Cuda(DriverLibrary library) {
        this.library = library;
    }

    static Cuda load() throws UnavailableException {
        Cuda cuda = new Cuda(DriverLibrary.load("libcuda.so.1", "nvcuda.dll")
                .orElseThrow(() -> new UnavailableException("no NVIDIA driver is installed", REMEDY)));
        try {
            cuda.call("cuInit", 0);
        } catch (DeviceFailure e) {
            throw new UnavailableException(String.valueOf(e.getMessage()), REMEDY, e);
        }
        return cuda;
    }

    void call(String function, Object... arguments) {
        check(function, library.call(function, arguments));
    }

    void check(String function, int status) {
        if (status != 0) {
            long name = DriverLibrary.result(out -> library.call("cuGetErrorName", status, out));
            throw new DeviceFailure(
                    status == OUT_OF_MEMORY ? DeviceFailure.Kind.OUT_OF_MEMORY : DeviceFailure.Kind.DEVICE_ERROR,
                    function + " failed with "
                            + (name == 0 ? "status " + status : NativeCopies.string(DriverLibrary.at(name, 256))));
        }
    }

    int count() {
        return (int) DriverLibrary.result(out -> call("cuDeviceGetCount", out));
    }

    int device(int index) {
        return (int) DriverLibrary.result(out -> call("cuDeviceGet", out, index));
    }

    int attribute(int device, int attribute) {
        return (int) DriverLibrary.result(out -> call("cuDeviceGetAttribute", out, attribute, device));
    }

    long memory(int device) {
        return DriverLibrary.result(out -> call("cuDeviceTotalMem_v2", out, device));
    }

    String describe(int device) {
        int version = (int) DriverLibrary.result(out -> call("cuDriverGetVersion", out));
        return DriverLibrary.text(255, out -> call("cuDeviceGetName", out, 255, device)) + ", " + (memory(device) >> 20)
                + " MiB, CUDA " + version / 1000 + "." + version % 1000 / 10;
    }
}
