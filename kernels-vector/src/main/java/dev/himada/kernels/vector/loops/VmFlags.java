package dev.himada.kernels.vector.loops;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.function.UnaryOperator;

/** Reads HotSpot's flags by name. A VM that lacks the flag, or the means to read it, throws. */
public final class VmFlags implements UnaryOperator<String> {
    @Override
    public String apply(String name) {
        return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .getVMOption(name)
                .getValue();
    }
}
