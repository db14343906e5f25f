import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The signature of some kernels. Its result and the types of its parameters have the table's names. */
record Signature(String result, String name, List<Parameter> parameters) {
    /** What {@code ThunkCalls.call} has room for. */
    static final int MOST_POINTERS = 4;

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
        if (pointers > MOST_POINTERS || parameters.size() - pointers > MOST_NUMBERS) {
            throw new IllegalArgumentException(name + " has more pointers or more numbers than a thunk has room for");
        }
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
