import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes the class {@code Calls}. Each signature has a class inside it, and each of its downcalls has one inside that, so that a
 * program loads and links only what it calls.
 */
final class JavaSide {
    private static final String MEMORY = "Memory";

    private final Signature signature;
    private final int place;

    private JavaSide(Signature signature, int place) {
        this.signature = signature;
        this.place = place;
    }

    static String calls(Table table) {
        return """
                package dev.himada.kernels.natives;

                import dev.himada.internal.memory.Memory;
                import java.lang.foreign.FunctionDescriptor;
                import java.lang.foreign.MemorySegment;
                import java.lang.foreign.ValueLayout;
                import java.lang.invoke.MethodHandle;
                import java.lang.ref.Reference;
                import org.jspecify.annotations.Nullable;

                /** The calls into C. Each takes a kernel's address and then its arguments, and {@link Linkage} says by which route. */
                @SuppressWarnings("serial")
                final class Calls {
                    private Calls() {}
                %s}
                """.formatted(Stream.concat(
                        table.signatures().stream()
                                .map(signature -> new JavaSide(
                                                signature, table.signatures().indexOf(signature))
                                        .type()),
                        Signature.WIDTHS.stream().map(JavaSide::entry))
                .collect(Collectors.joining())
                .indent(4));
    }

    /** Each pointer is an array, a segment or null. The result is the bits of the kernel's. */
    private static String entry(int width) {
        return """

                private static final class Entry%1$d {
                    private static final long ADDRESS = ThunkCalls.entry(%1$d);
                    private static final MethodHandle HANDLE = ThunkCalls.link(%1$d, %2$d);

                    static long call(boolean mapped, long signature, long kernel, %3$s, %4$s) throws Throwable {
                        long guard = ThunkCalls.guard(mapped);
                        MemorySegment.Scope %5$s;
                        try {
                            %6$s
                            return ThunkCalls.checked(guard, (long) HANDLE.invokeExact(ADDRESS, guard, signature, kernel, %7$s, %8$s));
                        } finally {
                            %9$s
                        }
                    }
                }
                """.formatted(
                        width,
                        Signature.MOST_NUMBERS,
                        Signature.repeat(width, "@Nullable Object p#", ", "),
                        Signature.repeat(Signature.MOST_NUMBERS, "long w#", ", "),
                        Signature.repeat(width, "s# = null", ", "),
                        Signature.repeat(width, "s# = ThunkCalls.acquire(p#);", " "),
                        Signature.repeat(width, "ThunkCalls.base(p#), ThunkCalls.offset(p#)", ", "),
                        Signature.repeat(Signature.MOST_NUMBERS, "w#", ", "),
                        Signature.repeat(width, "ThunkCalls.release(s#);", " "));
    }

    private String type() {
        List<Signature.Parameter> operands = signature.all(Signature.Kind.OPERAND);
        List<String> members = new ArrayList<>();
        if (!operands.isEmpty()) {
            for (String element :
                    operands.getFirst().type().equals("cell") ? List.of("float", "double") : List.of("byte")) {
                members.add(call(element + "[]", true));
            }
            members.add(downcall("OnArrays", "Downcalls.ARRAY"));
        }
        // Operands come as Memory only if one of them is a segment, which JNI cannot take.
        members.add(call(MEMORY, operands.isEmpty()));
        members.add(downcall("OnSegments", "ValueLayout.ADDRESS"));
        members.add(jni());
        members.add(thunk());
        return "\nstatic final class %s extends NativeCall {\n%s}\n"
                .formatted(signature.className(), String.join("\n", members).indent(4));
    }

    /** Returns the method whose operands have this type. */
    private String call(String base, boolean mayUseJni) {
        String parameters = signature.each(parameter -> switch (parameter.kind()) {
            case NUMBER -> parameter.type() + " " + parameter.name();
            case OPERAND -> base + " " + parameter.name();
            case MEMORY, OWN -> MEMORY + " " + parameter.name();
            case WRAPPED -> "%s[] %s, MemorySegment %2$sSegment".formatted(parameter.type(), parameter.name());
        });
        List<String> memories = signature.pointers().stream()
                .filter(pointer -> isMemory(pointer, base))
                .map(Signature.Parameter::name)
                .toList();
        String linkage = "ON_" + base.replace("[]", "S").toUpperCase(Locale.ROOT);
        String mapped = memories.isEmpty()
                ? "false"
                : memories.stream()
                        .map(memory -> memory + ".traits")
                        .collect(Collectors.joining(" | ", "((", ") & Memory.MAPPED) != 0"));
        String routes = (mayUseJni ? throughJni(linkage) : "") + throughThunk(base) + throughDowncall(base);
        // Himada's own memory is passed as a bare address, which does not keep it from being freed.
        String fences = memories.isEmpty()
                ? ""
                : memories.stream()
                        .map("        Reference.reachabilityFence(%s);\n"::formatted)
                        .collect(Collectors.joining("", " finally {\n", "    }"));
        return (mayUseJni ? "private static final Linkage %s = new Linkage();\n\n".formatted(linkage) : "")
                + """
                static %s call(long kernel, %s) {
                    boolean mapped = %s;
                    try {
                %s    } catch (Throwable e) {
                        throw Downcalls.rethrow(e);
                    }%s
                }
                """.formatted(signature.result(), parameters, mapped, routes.indent(8), fences);
    }

    private String throughJni(String linkage) {
        String reachable = signature.pointers().stream()
                .map(pointer -> switch (pointer.kind()) {
                    case MEMORY -> "%s.array != null && ".formatted(pointer.name());
                    case OWN -> "(%1$s.isOwn() || %1$s.array != null) && ".formatted(pointer.name());
                    default -> "";
                })
                .collect(Collectors.joining());
        String arguments = signature.each(parameter -> switch (parameter.kind()) {
            case MEMORY -> parameter.name() + ".array";
            case OWN -> "%1$s.array, %1$s.pointer.address()".formatted(parameter.name());
            default -> parameter.name();
        });
        return "if (%s%s.useJni()) {\n    %s;\n} else "
                .formatted(reachable, linkage, give("jni(kernel, " + arguments + ")"));
    }

    private String throughThunk(String base) {
        String arguments = signature.each(parameter -> pointer(parameter, base, "%s"));
        return "if (Linkage.ONLY_THUNKS || mapped) {\n    %s;\n} else "
                .formatted(give("thunk(mapped, kernel, " + arguments + ")"));
    }

    private String throughDowncall(String base) {
        String call = "%s.HANDLE.invokeExact(MemorySegment.ofAddress(kernel), %s)"
                .formatted(
                        base.equals(MEMORY) ? "OnSegments" : "OnArrays",
                        signature.each(parameter -> pointer(parameter, base, "MemorySegment.ofArray(%s)")));
        return "{\n    %s;\n}\n".formatted(isVoid() ? call : "return (" + signature.result() + ") " + call);
    }

    /** Returns an argument of a thunk or a downcall. The two differ in what they make of an operand's array. */
    private static String pointer(Signature.Parameter parameter, String base, String array) {
        return isMemory(parameter, base)
                ? parameter.name() + ".pointer"
                : switch (parameter.kind()) {
                    case OPERAND -> array.formatted(parameter.name());
                    case WRAPPED -> parameter.name() + "Segment";
                    default -> parameter.name();
                };
    }

    private static boolean isMemory(Signature.Parameter parameter, String base) {
        return parameter.kind() == Signature.Kind.MEMORY
                || parameter.kind() == Signature.Kind.OWN
                || (parameter.kind() == Signature.Kind.OPERAND && base.equals(MEMORY));
    }

    private String downcall(String name, String operand) {
        String layouts = signature.each(parameter -> switch (parameter.kind()) {
            case NUMBER -> layout(parameter.type());
            case OPERAND -> operand;
            case MEMORY, OWN, WRAPPED -> "ValueLayout.ADDRESS";
        });
        return """
                private static final class %s {
                    static final MethodHandle HANDLE = Downcalls.link(FunctionDescriptor.%s%s));
                }
                """.formatted(name, isVoid() ? "ofVoid(" : "of(" + layout(signature.result()) + ", ", layouts);
    }

    private static String layout(String type) {
        return "ValueLayout.JAVA_" + type.toUpperCase(Locale.ROOT);
    }

    private String jni() {
        String parameters = signature.each(parameter -> parameter.kind() == Signature.Kind.OWN
                ? "@Nullable Object %1$s, long %1$sAddress".formatted(parameter.name())
                : erased(parameter));
        return "private static native %s jni(long kernel, %s);\n".formatted(signature.result(), parameters);
    }

    private String thunk() {
        List<String> pointers =
                signature.pointers().stream().map(Signature.Parameter::name).toList();
        List<String> words = signature.all(Signature.Kind.NUMBER).stream()
                .map(number -> switch (number.type()) {
                    case "double" -> "Double.doubleToRawLongBits(" + number.name() + ")";
                    case "boolean" -> number.name() + " ? 1 : 0";
                    default -> number.name();
                })
                .toList();
        String call = "Entry%d.call(mapped, %s, kernel, %s, %s)"
                .formatted(
                        signature.width(),
                        place,
                        padded(pointers, signature.width(), "null"),
                        padded(words, Signature.MOST_NUMBERS, "0"));
        String result = switch (signature.result()) {
            case "double" -> "Double.longBitsToDouble(" + call + ")";
            case "int" -> "(int) " + call;
            default -> call;
        };
        return """
                private static %s thunk(boolean mapped, long kernel, %s) throws Throwable {
                    %s;
                }
                """.formatted(signature.result(), signature.each(JavaSide::erased), give(result));
    }

    private static String erased(Signature.Parameter parameter) {
        return (parameter.isPointer() ? "Object" : parameter.type()) + " " + parameter.name();
    }

    private static String padded(List<String> arguments, int length, String filler) {
        List<String> all = new ArrayList<>(arguments);
        all.addAll(Collections.nCopies(length - arguments.size(), filler));
        return String.join(", ", all);
    }

    private String give(String result) {
        return isVoid() ? result : "return " + result;
    }

    private boolean isVoid() {
        return signature.result().equals("void");
    }
}
