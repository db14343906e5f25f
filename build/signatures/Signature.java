import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The signature of some kernels. Its result and the types of its parameters have the table's names. */
record Signature(String result, String name, List<Parameter> parameters) {
    /** The pointers that each entry to the thunks has room for. Each one costs time even if it is null. */
    static final List<Integer> WIDTHS = List.of(4, 10);

    static final int MOST_NUMBERS = 16;

    enum Kind {
        NUMBER,
        OPERAND,
        MEMORY,
        OWN,
        WRAPPED
    }

    /** For a pointer, the type is that of the elements. */
    record Parameter(Kind kind, String type, boolean readOnly, String name) {
        boolean isPointer() {
            return kind != Kind.NUMBER;
        }
    }

    Signature {
        long pointers = parameters.stream().filter(Parameter::isPointer).count();
        if (pointers > WIDTHS.getLast() || parameters.size() - pointers > MOST_NUMBERS) {
            throw new IllegalArgumentException(name + " has more pointers or more numbers than a thunk has room for");
        }
    }

    /** Returns the width of the narrowest entry that takes it. */
    int width() {
        return WIDTHS.stream()
                .filter(width -> width >= pointers().size())
                .findFirst()
                .orElseThrow();
    }

    /** Returns a template for each number below a count, with a separator between them. */
    static String repeat(int count, String template, String separator) {
        return IntStream.range(0, count)
                .mapToObj(i -> template.replace("#", Integer.toString(i)))
                .collect(Collectors.joining(separator));
    }

    /** Returns the name of its class in {@code Calls}. */
    String className() {
        return Character.toUpperCase(name.charAt(0)) + name.substring(1);
    }

    List<Parameter> all(Kind kind) {
        return parameters.stream().filter(parameter -> parameter.kind == kind).toList();
    }

    List<Parameter> pointers() {
        return parameters.stream().filter(Parameter::isPointer).toList();
    }

    /** Returns a text for each parameter, with commas between them. */
    String each(Function<Parameter, String> text) {
        return parameters.stream().map(text).collect(Collectors.joining(", "));
    }
}
