package dev.himada.bench;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.Objects;

/** Makes hidden copies of a class. Each has its own constants, its own profile and its own compiled code. */
final class Copies {
    private Copies() {}

    /** Returns an instance of a new copy of {@code template}, in which {@link #data} returns {@code data}. */
    static <T> T of(Class<? extends T> template, Class<T> type, Object data) {
        try (InputStream in =
                Objects.requireNonNull(template.getResourceAsStream(template.getSimpleName() + ".class"))) {
            Class<?> copy = MethodHandles.lookup()
                    .defineHiddenClassWithClassData(in.readAllBytes(), data, true)
                    .lookupClass();
            return type.cast(copy.getDeclaredConstructor().newInstance());
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("cannot copy " + template, e);
        }
    }

    static <T> T data(MethodHandles.Lookup copy, Class<T> type) {
        try {
            return MethodHandles.classData(copy, "_", type);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("cannot read the data of " + copy, e);
        }
    }
}
