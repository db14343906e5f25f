package dev.himada.kernels.gpu.cuda;

import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.DeviceCode;
import dev.himada.kernels.gpu.driver.ComposedKernel;
import dev.himada.kernels.gpu.stream.GpuKernels;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes a composed kernel in PTX, from the functions that nvcc has compiled, so that no compiler but the driver's is needed. That one
 * inlines nothing, so each call becomes a copy of the function's body, in a scope of its own.
 */
final class PtxWriter {
    private static final Pattern FUNCTION = Pattern.compile(
            "^\\.visible \\.func +(?:\\([^)]*\\) *)?(\\w+)\\([^)]*\\)\\s*\\{(.*?)^}",
            Pattern.DOTALL | Pattern.MULTILINE);
    private static final Pattern ARGUMENT =
            Pattern.compile("ld\\.param\\.[a-z](\\d+)\\s+(%\\w+), \\[\\w+_param_(\\d+)];");
    private static final Pattern RESULT = Pattern.compile("st\\.param\\.[a-z](\\d+)\\s+\\[func_retval0(?:\\+0)?],");

    private final Element element;
    private final Map<String, String> bodies = new HashMap<>();

    /** The header, and what the functions refer to. */
    private final String rest;

    PtxWriter(Element element) {
        this.element = element;
        this.rest = FUNCTION.matcher(DeviceCode.formulaPtx(element)).replaceAll(function -> {
            bodies.put(function.group(1), function.group(2));
            return "";
        });
    }

    String module(ComposedKernel kernel) {
        StringBuilder text = new StringBuilder(rest);
        text.append(kernel.parameters.stream()
                .map(value -> ".param " + type(value) + " given_" + value.name())
                .collect(Collectors.joining(", ", "\n.visible .entry " + ComposedKernel.NAME + "(", ")\n")));
        text.append(".maxntid " + GpuKernels.GROUP + "\n{\n");
        for (ComposedKernel.Value value : kernel.parameters) {
            text.append(".reg %1$s %2$s; ld.param%1$s %2$s, [given_%2$s];\n".formatted(type(value), value.name()));
        }
        kernel.calls.forEach(call -> text.append(inlined(call)));
        return text.append("ret;\n}\n").toString();
    }

    private String inlined(ComposedKernel.Call call) {
        String body = ARGUMENT.matcher(Objects.requireNonNull(bodies.get(call.function()), call.function()))
                .replaceAll(load -> "mov.b$1 $2, "
                        + call.arguments().get(Integer.parseInt(load.group(3))).name() + ";");
        String scope = "{" + body.replace("\tret;", "\tbra returned;") + "returned:\n}\n";
        ComposedKernel.Value result = call.result();
        return result == null
                ? scope
                : ".reg " + type(result) + " " + result.name() + ";\n"
                        + RESULT.matcher(scope).replaceAll("mov.b$1 " + result.name() + ",");
    }

    private String type(ComposedKernel.Value value) {
        return switch (value.type()) {
            case INT -> ".b32";
            case WIDE, POINTER -> ".b64";
            case REAL -> ".b" + Byte.SIZE * element.bytes();
        };
    }
}
