package dev.himada.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Lets the operations of one shape share one Java loop. A template class reads its operation into a {@code static
 * final} field, and each operation gets its own hidden copy of the class. The JIT then folds the tests of that field
 * away and profiles each copy apart, as if the loop had been written out for each.
 *
 * <p>A template has a constructor without arguments and no lambda or nested class. It tests its operation with {@code
 * ==}, because a switch on an enum goes through a table that the JIT does not fold.
 */
public final class Specializer {
    private static final ClassValue<Map<Object, Object>> COPIES = new ClassValue<>() {
        @Override
        protected Map<Object, Object> computeValue(Class<?> template) {
            return new ConcurrentHashMap<>();
        }
    };

    private Specializer() {}

    /**
     * Returns the instance of the template's copy for {@code op}. All engines share it, and so its compiled code.
     *
     * @param lookup a full-privilege lookup in the template's module
     */
    @SuppressWarnings("unchecked") // The copy implements what the template does.
    public static <K> K specialize(MethodHandles.Lookup lookup, Class<? extends K> template, Object op) {
        Map<Object, Object> copies = COPIES.get(template);
        // No thread waits for another here. Of two copies that are made at once, one is dropped.
        if (!copies.containsKey(op)) {
            copies.putIfAbsent(op, define(lookup, template, op));
        }
        return (K) Objects.requireNonNull(copies.get(op));
    }

    /**
     * Returns the instance of a new copy of the template, in which {@link #operation} returns {@code constant}. The copy is not
     * cached, so it is unloaded with its instance.
     */
    @SuppressWarnings("unchecked") // The copy implements what the template does.
    public static <K> K newCopy(MethodHandles.Lookup lookup, Class<? extends K> template, Object constant) {
        return (K) define(lookup, template, constant);
    }

    /** Returns the operation of the copy that {@code lookup} belongs to. */
    public static <T> T operation(MethodHandles.Lookup lookup, Class<T> type) {
        try {
            return Objects.requireNonNull(MethodHandles.classData(lookup, "_", type), "not a specialised copy");
        } catch (IllegalAccessException e) {
            throw new LinkageError("cannot read the operation of " + lookup, e);
        }
    }

    private static Object define(MethodHandles.Lookup lookup, Class<?> template, Object op) {
        try {
            // A virtual thread that waits for the class loader's monitor gives up its carrier. If busy threads then
            // keep it from
            // another, every thread that loads a class waits behind it.
            byte[] bytes = Thread.currentThread().isVirtual()
                    ? CompletableFuture.supplyAsync(
                                    () -> classFile(template),
                                    Thread.ofPlatform().daemon()::start)
                            .join()
                    : classFile(template);
            MethodHandles.Lookup copy =
                    MethodHandles.privateLookupIn(template, lookup).defineHiddenClassWithClassData(bytes, op, true);
            return copy.findConstructor(copy.lookupClass(), MethodType.methodType(void.class))
                    .invoke();
        } catch (Error e) {
            throw e;
        } catch (Throwable e) {
            throw new LinkageError("cannot specialise " + template.getName() + " for " + op, e);
        }
    }

    private static byte[] classFile(Class<?> template) {
        String file = template.getName().replace('.', '/') + ".class";
        try (InputStream in = template.getModule().getResourceAsStream(file)) {
            return Objects.requireNonNull(in, file).readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
