package dev.himada.kernels.gpu.offload;

import dev.himada.api.Metric;
import dev.himada.internal.Family;
import dev.himada.internal.Traits;
import dev.himada.internal.UnavailableException;
import dev.himada.internal.Variant;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.Workers;
import dev.himada.kernels.gpu.DeviceCode;
import dev.himada.kernels.gpu.driver.Driver;
import dev.himada.kernels.gpu.stream.GpuContext;
import dev.himada.ops.attention.KeyScan;
import dev.himada.ops.device.Accelerator;
import dev.himada.ops.device.DeviceBackend;
import dev.himada.ops.device.Residence;
import dev.himada.ops.formula.Interpreter;
import dev.himada.ops.gemv.Gemv;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.search.Search;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Offers a working device to the engine, as kernel variants and as a place for resident buffers. */
public final class GpuAccelerator implements Accelerator {
    private final GpuContext gpu;
    private final Driver.Hardware hardware;
    private final Residence residence;

    private GpuAccelerator(GpuContext gpu) {
        this.gpu = gpu;
        this.hardware = gpu.driver.hardware();
        this.residence = new GpuResidence(gpu);
    }

    public static void checkIndex(String backend, int index, int count) throws UnavailableException {
        if (index >= count) {
            throw new UnavailableException(
                    "there is no " + backend + " device " + index + ": the driver lists " + count,
                    "see 'himada devices'");
        }
    }

    /** Starts a device, and checks that it works by adding two numbers on it. */
    public static Accelerator probe(Supplier<Driver> start, DeviceBackend.Request request, String remedy)
            throws UnavailableException {
        GpuContext gpu = null;
        try {
            gpu = new GpuContext(start.get(), request);
            Element element = Collections.min(gpu.driver.hardware().types());
            Memory values = Memory.onHeap(element, 2);
            element.set(values, 0, 1.5);
            element.set(values, 1, 2);
            new VectorOffload(gpu, MapOperation.ADD.on(element), element)
                    .elementwise(MapOperation.ADD)
                    .map(values, 0, values, 1, values, 0, 1, 0, 0);
            if (element.get(values, 0) != 3.5) {
                throw new DeviceFailure(DeviceFailure.Kind.DEVICE_ERROR, "it adds wrongly");
            }
            return new GpuAccelerator(gpu);
        } catch (DeviceFailure e) {
            if (gpu != null) {
                gpu.close();
            }
            throw new UnavailableException(
                    "the device failed its probe: " + e.getMessage(),
                    e.outOfMemory() ? "free some of its memory, or raise himada.device.memory" : remedy,
                    e);
        }
    }

    @Override
    public String description() {
        return Stream.concat(
                        Stream.of(hardware.name() + ", " + hardware.description()),
                        SupportedFamilies.gaps(hardware).stream())
                .collect(Collectors.joining("; "));
    }

    @Override
    public String version() {
        return hardware.version() + " " + DeviceCode.version();
    }

    @Override
    @SuppressWarnings("unchecked") // A family's operation says what its contract is.
    public <K> List<Variant<K>> variants(Family<K> family, Workers workers) {
        if (!SupportedFamilies.covers(hardware, family)) {
            return List.of();
        }
        Traits traits = new Traits(Traits.Code.DEVICE, 0, gpu.workers.threads(), false);
        return GpuForm.of(gpu, family).stream()
                .map(form -> new Variant<K>(
                        form.variant(gpu, family),
                        traits,
                        shape -> Accelerator.mightPay(family, shape) && form.suits(shape, false),
                        unused -> (K) kernel(family, form)))
                .toList();
    }

    private Object kernel(Family<?> family, GpuForm form) {
        Object operation = SupportedFamilies.operation(family);
        VectorOffload vectors = new VectorOffload(gpu, family, family.element());
        ProductOffload products = new ProductOffload(gpu, family, family.element(), form);
        return switch (operation) {
            case MapOperation op -> vectors.elementwise(op);
            case Reduction.Op op -> vectors.reduction(op);
            case Search.Op op -> vectors.search(op);
            case Metric metric -> new ScoreOffload(gpu, family, family.element(), form);
            case Rowwise.Op op -> vectors.byRow(op);
            case KeyScan.Op op -> new AttentionOffload(gpu, family);
            case Interpreter.Op op -> new FormulaOffload(gpu, family);
            case Gemv.Op.GEMV -> products.gemv();
            default -> products;
        };
    }

    @Override
    public Residence residence() {
        return residence;
    }

    @Override
    public Heat heat() {
        return gpu.driver.heat();
    }

    @Override
    public void close() {
        gpu.close();
    }
}
