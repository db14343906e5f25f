package dev.himada.kernels.gpu.opencl;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.internal.UnavailableException;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.device.DeviceObserver;
import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.driver.Driver;
import dev.himada.kernels.gpu.driver.DriverLibrary;
import dev.himada.kernels.gpu.stream.GpuKernels;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** The OpenCL loader, and the devices of all its platforms. */
final class OpenCl {
    static final String REMEDY = "it is optional: install your GPU maker's OpenCL driver";

    private static final Set<Integer> OUT_OF_MEMORY = Set.of(-4, -6, -61);
    private static final int MOST = 64;
    private static final long ALL_TYPES = 0xFFFFFFFFL;
    private static final long CPU_TYPE = 2;
    private static final int TYPE = 0x1000;
    private static final int COMPUTE_UNITS = 0x1002;
    private static final int MAX_GROUP = 0x1004;
    private static final int LARGEST_BUFFER = 0x1010;
    private static final int F32_CONFIG = 0x101B;
    private static final int MEMORY = 0x101F;
    private static final int NAME = 0x102B;
    private static final int DRIVER_VERSION = 0x102D;
    private static final int F64_CONFIG = 0x1032;

    /** Subnormals, infinities and NaN, and rounding to nearest. */
    private static final long IEEE = 1 | 2 | 4;

    private static final long ROUNDS_QUOTIENTS = 1 << 7;

    /** An OpenCL device, with whether it is the host's own processor and the size of its largest possible buffer. */
    record Unit(long id, boolean cpu, long largestBuffer, Driver.Hardware hardware) {}

    final DriverLibrary library;

    OpenCl(DriverLibrary library) {
        this.library = library;
    }

    static OpenCl load() throws UnavailableException {
        return new OpenCl(
                DriverLibrary.load("libOpenCL.so.1", "OpenCL.dll", "/System/Library/Frameworks/OpenCL.framework/OpenCL")
                        .orElseThrow(() -> new UnavailableException("no OpenCL loader is installed", REMEDY)));
    }

    void call(String function, Object... arguments) {
        check(function, library.call(function, arguments));
    }

    /** Calls a function that returns an object, and takes a pointer to its status after these arguments. */
    long create(String function, Object... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment status = arena.allocate(JAVA_INT);
            Object[] all = Arrays.copyOf(arguments, arguments.length + 1);
            all[arguments.length] = status;
            long made = library.pointer(function, all);
            check(function, status.get(JAVA_INT, 0));
            return made;
        }
    }

    private static void check(String function, int status) {
        if (status != 0) {
            throw new DeviceFailure(
                    OUT_OF_MEMORY.contains(status) ? DeviceFailure.Kind.OUT_OF_MEMORY : DeviceFailure.Kind.DEVICE_ERROR,
                    function + " failed with status " + status);
        }
    }

    /** Lists the devices. A loader or a platform that has none fails its query, and so lists none. */
    List<Unit> units() {
        return SignalGuard.preserved(() -> {
            List<Unit> units = new ArrayList<>();
            for (long platform : ids((ids, count) -> library.call("clGetPlatformIDs", MOST, ids, count))) {
                for (long id :
                        ids((ids, count) -> library.call("clGetDeviceIDs", platform, ALL_TYPES, MOST, ids, count))) {
                    units.add(new Unit(
                            id,
                            (number(id, TYPE) & CPU_TYPE) != 0,
                            number(id, LARGEST_BUFFER),
                            hardware(id, units.size())));
                }
            }
            return units;
        });
    }

    private static long[] ids(BiConsumer<MemorySegment, MemorySegment> query) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment ids = arena.allocate(MemoryLayout.sequenceLayout(MOST, JAVA_LONG));
            int count = (int) DriverLibrary.result(out -> query.accept(ids, out));
            return Arrays.copyOf(ids.toArray(JAVA_LONG), Math.min(count, MOST));
        }
    }

    private Driver.Hardware hardware(long id, int index) {
        Set<Element> types = EnumSet.noneOf(Element.class);
        Map.of(Element.F32, F32_CONFIG, Element.F64, F64_CONFIG).forEach((type, config) -> {
            if ((number(id, config) & IEEE) == IEEE && number(id, MAX_GROUP) >= GpuKernels.GROUP) {
                types.add(type);
            }
        });
        String description = text(id, NAME) + ", " + (number(id, MEMORY) >> 20) + " MiB";
        return new Driver.Hardware(
                "opencl",
                index,
                description,
                text(id, NAME) + " " + text(id, DRIVER_VERSION),
                number(id, MEMORY),
                types,
                (number(id, F32_CONFIG) & ROUNDS_QUOTIENTS) != 0,
                false,
                new DeviceObserver.Capacity((int) number(id, COMPUTE_UNITS), 0, 0, 0, 0));
    }

    /** Returns 0 for what a device does not know. */
    private long number(long id, int what) {
        return DriverLibrary.result(out -> library.call("clGetDeviceInfo", id, what, out.byteSize(), out, 0L));
    }

    private String text(long id, int what) {
        return DriverLibrary.text(1024, out -> library.call("clGetDeviceInfo", id, what, 1024L, out, 0L));
    }
}
