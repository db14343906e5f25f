package dev.himada.ops.device;

import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.device.DeviceFailure;

/**
 * A started GPU. Its variants take host operands, and throw {@link DeviceFailure} when the device fails them or has
 * been closed. The engine then finishes the call on the CPU.
 */
public interface Accelerator extends Backend.Library {
    /** A reading of the device's sensor: its temperature, the one at which it slows, and the throttling seen so far. */
    record Heat(double celsius, double limit, long throttles) {}

    /** Returns whether the device's copy of a family's operands might cost less than the CPU's work on them. */
    static boolean mightPay(Family<?> family, Shape shape) {
        // Below this, two transfers and a launch take longer than a CPU takes for the whole call.
        return family.flops(shape) >= 1 << 26 || family.bytes(shape) >= 1 << 25;
    }

    Residence residence();

    /** Reads the sensor. The temperature is NaN if there is none. */
    Heat heat();
}
