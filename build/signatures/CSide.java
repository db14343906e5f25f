import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes the C: what the kernels are compiled against, the JNI methods for {@code jni.c}, and the thunks for {@code thunks.c}. */
final class CSide {
    private static final Map<String, String> TYPES =
            Map.of("long", "int64_t", "int", "int32_t", "byte", "int8_t", "boolean", "bool");

    private CSide() {}

    /** The file that includes this has defined {@code cell}. */
    static String header(Table table) {
        StringBuilder text = new StringBuilder("#pragma once\n\n#include <stdbool.h>\n#include <stdint.h>\n\n");
        table.constants().forEach((name, value) -> text.append("#define %s %s\n".formatted(name, value)));
        for (Signature signature : table.signatures()) {
            text.append("\ntypedef %s %s_kernel(%s);\n"
                    .formatted(type(signature.result()), snake(signature.name()), signature.each(CSide::declaration)));
        }
        return text.toString();
    }

    private static String declaration(Signature.Parameter parameter) {
        return (parameter.readOnly() ? "const " : "")
                + type(parameter.type())
                + (parameter.isPointer() ? " *" : " ")
                + snake(parameter.name());
    }

    static String jniMethods(Table table) {
        return table.signatures().stream().map(CSide::jniMethod).collect(Collectors.joining());
    }

    private static String jniMethod(Signature signature) {
        String parameters = signature.each(parameter -> switch (parameter.kind()) {
            case NUMBER -> declaration(parameter);
            case OPERAND, MEMORY, WRAPPED -> "array %s_array".formatted(snake(parameter.name()));
            case OWN -> "array %1$s_array, int64_t %1$s_address".formatted(snake(parameter.name()));
        });
        String pins = signature.pointers().stream()
                .map(pointer -> "    PIN(%s);\n".formatted(snake(pointer.name())))
                .collect(Collectors.joining());
        String arguments = signature.each(parameter -> parameter.kind() == Signature.Kind.OWN
                ? "%1$s ? %1$s : (void *)(intptr_t)%1$s_address".formatted(snake(parameter.name()))
                : snake(parameter.name()));
        // JNI writes the dollar sign of a nested class as _00024.
        return """

                EXPORT %s METHOD(Calls_00024%s_jni, int64_t kernel, %s) {
                %s    %s%s;
                }
                """.formatted(
                        type(signature.result()),
                        signature.className(),
                        parameters,
                        pins,
                        signature.result().equals("void") ? "" : "return ",
                        call(signature, arguments));
    }

    /** Java names a thunk by the place of its signature in the table. */
    static String thunks(Table table) {
        return table.signatures().stream().map(CSide::thunk).collect(Collectors.joining())
                + table.signatures().stream()
                        .map(signature -> snake(signature.name()) + "_thunk")
                        .collect(Collectors.joining(", ", "\nstatic thunk *const THUNKS[] = {", "};\n"))
                + Signature.WIDTHS.stream().map(CSide::entry).collect(Collectors.joining());
    }

    private static String entry(int width) {
        return """

                EXPORT i64 himada_call%d(i64 guard, i64 signature, i64 kernel, %s, %s) {
                    return enter(guard, THUNKS[signature], kernel, (void *[]){%s}, (word[]){%s});
                }
                """.formatted(
                        width,
                        Signature.repeat(width, "uintptr_t base#, i64 offset#", ", "),
                        Signature.repeat(Signature.MOST_NUMBERS, "i64 w#", ", "),
                        Signature.repeat(width, "(void *)(base# + (uintptr_t)offset#)", ", "),
                        Signature.repeat(Signature.MOST_NUMBERS, "{w#}", ", "));
    }

    private static String thunk(Signature signature) {
        String call = call(signature, signature.each(parameter -> {
            if (parameter.isPointer()) {
                return "pointers[" + signature.pointers().indexOf(parameter) + "]";
            }
            String word = "words[" + signature.all(Signature.Kind.NUMBER).indexOf(parameter) + "]";
            return parameter.type().equals("double")
                    ? word + ".real"
                    : "(" + type(parameter.type()) + ")" + word + ".whole";
        }));
        String body = switch (signature.result()) {
            case "void" -> call + ";\n    return 0";
            case "double" -> "return (word){.real = " + call + "}.whole";
            default -> "return " + call;
        };
        return """

                static int64_t %s_thunk(int64_t kernel, void *const *pointers, const word *words) {
                    %s;
                }
                """.formatted(snake(signature.name()), body);
    }

    private static String call(Signature signature, String arguments) {
        return "((%s_kernel *)(intptr_t)kernel)(%s)".formatted(snake(signature.name()), arguments);
    }

    private static String type(String name) {
        return TYPES.getOrDefault(name, name);
    }

    private static String snake(String camel) {
        return camel.replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
    }
}
