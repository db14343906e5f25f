package dev.himada.kernels.gpu.opencl;

import dev.himada.kernels.gpu.DeviceCode;
import dev.himada.kernels.gpu.driver.ComposedKernel;
import java.util.Locale;
import java.util.stream.Collectors;

/** Writes a composed kernel in OpenCL C, after the functions that it calls. */
final class SourceWriter {
    private SourceWriter() {}

    static String program(ComposedKernel kernel) {
        StringBuilder text = new StringBuilder(DeviceCode.formulaSource());
        text.append(kernel.parameters.stream()
                .map(SourceWriter::declaration)
                .collect(Collectors.joining(
                        ", ", "KERNEL " + ComposedKernel.NAME + "(", ") {\nLOCAL_ARRAY real scratch[GROUP];\n")));
        for (ComposedKernel.Call call : kernel.calls) {
            ComposedKernel.Value result = call.result();
            text.append(result == null ? "" : declaration(result) + " = ")
                    .append(call.arguments().stream()
                            .map(ComposedKernel.Value::name)
                            .collect(Collectors.joining(", ", call.function() + "(", ");\n")));
        }
        return text.append("}\n").toString();
    }

    private static String declaration(ComposedKernel.Value value) {
        return (value.type() == ComposedKernel.Type.POINTER
                        ? "GLOBAL real *"
                        : value.type().name().toLowerCase(Locale.ROOT) + " ")
                + value.name();
    }
}
