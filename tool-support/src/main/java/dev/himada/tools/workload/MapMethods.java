package dev.himada.tools.workload;

import dev.himada.AdaptiveEngine;
import dev.himada.ops.map.MapOperation;
import java.lang.invoke.CallSite;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Finds the engine's method for an elementwise operation from its descriptor, so that a tool needs no code for each.
 * A call through the result costs what one through a method reference does.
 */
final class MapMethods {
    /** The method of an operation on one vector, whose operands are arrays or views. */
    interface Unary<V> {
        void apply(AdaptiveEngine engine, V in, V out);
    }

    /** The method of an operation on two vectors. */
    interface Binary<V> {
        void apply(AdaptiveEngine engine, V a, V b, V out);
    }

    private MapMethods() {}

    @SuppressWarnings("unchecked") // The method was found by this type of operand.
    static <V> Unary<V> unary(MapOperation operation, Class<V> operand) {
        return reference(Unary.class, operation, MethodType.methodType(void.class, operand, operand));
    }

    @SuppressWarnings("unchecked") // The method was found by this type of operand.
    static <V> Binary<V> binary(MapOperation operation, Class<V> operand) {
        return reference(Binary.class, operation, MethodType.methodType(void.class, operand, operand, operand));
    }

    private static <F> F reference(Class<F> function, MapOperation operation, MethodType parameters) {
        String name = Pattern.compile("-(.)")
                .matcher(operation.label())
                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            MethodHandle method = lookup.findVirtual(AdaptiveEngine.class, name, parameters);
            MethodType erased = parameters.erase().insertParameterTypes(0, AdaptiveEngine.class);
            CallSite site = LambdaMetafactory.metafactory(
                    lookup, "apply", MethodType.methodType(function), erased, method, method.type());
            return function.cast(site.getTarget().invoke());
        } catch (Throwable e) {
            throw new LinkageError("the engine has no method " + name + parameters, e);
        }
    }
}
