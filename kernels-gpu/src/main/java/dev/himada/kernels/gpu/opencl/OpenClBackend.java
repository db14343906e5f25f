package dev.himada.kernels.gpu.opencl;

import dev.himada.internal.UnavailableException;
import dev.himada.kernels.gpu.driver.Driver;
import dev.himada.kernels.gpu.offload.GpuAccelerator;
import dev.himada.kernels.gpu.offload.SupportedFamilies;
import dev.himada.ops.device.Accelerator;
import dev.himada.ops.device.DeviceBackend;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** AMD, Intel, Apple and other devices, through OpenCL 1.2. */
public final class OpenClBackend implements DeviceBackend {
    private static final String ON_REQUEST = "it is a CPU, so it is used only if himada.device names opencl";

    /** Linux has one of these for any GPU. */
    private static final List<String> DEVICE_NODES = List.of("dri", "kfd", "nvidiactl", "dxg", "mali0");

    /** Called by the service loader. */
    public OpenClBackend() {}

    @Override
    public String name() {
        return "opencl";
    }

    @Override
    public List<Listing> list() throws UnavailableException {
        return units(OpenCl.load()).stream()
                .map(unit ->
                        new Listing(unit.hardware().index(), unit.hardware().description(), limitation(unit)))
                .toList();
    }

    private static String limitation(OpenCl.Unit unit) {
        return Stream.concat(
                        unit.cpu() ? Stream.of(ON_REQUEST) : Stream.of(),
                        SupportedFamilies.gaps(unit.hardware()).stream())
                .collect(Collectors.joining("; "));
    }

    private static List<OpenCl.Unit> units(OpenCl openCl) throws UnavailableException {
        List<OpenCl.Unit> units = openCl.units();
        if (units.isEmpty()) {
            throw new UnavailableException("no OpenCL driver has a device", OpenCl.REMEDY);
        }
        return units;
    }

    @Override
    public Accelerator open(Request request) throws UnavailableException {
        return open(request, UnaryOperator.identity());
    }

    /** Opens a device through a wrapper of its driver, by which a test can make it fail. */
    public Accelerator open(Request request, UnaryOperator<Driver> wrapper) throws UnavailableException {
        // Listing the platforms loads every installed driver, so it is skipped on a machine with no GPU.
        if (!request.named()
                && System.getProperty("os.name", "").equals("Linux")
                && DEVICE_NODES.stream().noneMatch(node -> Files.exists(Path.of("/dev", node)))) {
            throw new UnavailableException("there is no GPU under /dev", OpenCl.REMEDY);
        }
        OpenCl openCl = OpenCl.load();
        OpenCl.Unit unit = choose(units(openCl), request);
        if (unit.hardware().types().isEmpty()) {
            throw new UnavailableException(
                    unit.hardware().description() + ": " + limitation(unit), "use another device");
        }
        return GpuAccelerator.probe(
                () -> wrapper.apply(new OpenClDriver(openCl, unit)),
                request,
                "update the driver, or preload the JDK's libjsig if it clashes with the JVM's signals");
    }

    private OpenCl.Unit choose(List<OpenCl.Unit> units, Request request) throws UnavailableException {
        if (request.index().isPresent()) {
            GpuAccelerator.checkIndex(name(), request.index().getAsInt(), units.size());
            return units.get(request.index().getAsInt());
        }
        return units.stream()
                .filter(unit -> request.named() || !unit.cpu())
                .max(Comparator.comparing(
                                (OpenCl.Unit unit) -> !unit.hardware().types().isEmpty())
                        .thenComparing(unit -> !unit.cpu())
                        .thenComparingInt(unit -> unit.hardware().capacity().units()))
                .orElseThrow(() -> new UnavailableException(
                        "every OpenCL device is a CPU", "set himada.device=opencl to use one all the same"));
    }
}
