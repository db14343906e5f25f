package dev.himada.kernels.gpu.driver;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A kernel that is nothing but calls of the functions in {@code formula.cl}, one after another. Each driver writes it in its own language. */
public final class ComposedKernel {
    public static final String NAME = "formula";

    public enum Type {
        INT,
        WIDE,
        REAL,
        POINTER
    }

    /** A parameter, the result of a call or a constant, under a name that suits both languages. */
    public record Value(Type type, String name) {
        public static Value of(int constant) {
            return new Value(Type.INT, Integer.toString(constant));
        }
    }

    public record Call(@Nullable Value result, String function, List<Value> arguments) {}

    public final List<Value> parameters = new ArrayList<>();
    public final List<Call> calls = new ArrayList<>();

    public Value parameter(Type type) {
        parameters.add(new Value(type, "p" + parameters.size()));
        return parameters.getLast();
    }

    public Value call(Type type, String function, Value... arguments) {
        Value result = new Value(type, "v" + calls.size());
        calls.add(new Call(result, function, List.of(arguments)));
        return result;
    }

    public void run(String function, Value... arguments) {
        calls.add(new Call(null, function, List.of(arguments)));
    }
}
