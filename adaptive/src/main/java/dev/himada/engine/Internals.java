package dev.himada.engine;

import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import java.lang.reflect.Field;

/** The way in for Himada's own tools and tests. It reads private fields, so that no public signature names their types. */
public final class Internals {
    private Internals() {}

    public static EngineRuntime of(AdaptiveEngine engine) {
        return (EngineRuntime) read(engine, "core");
    }

    public static EngineDependencies of(EngineBuilder builder) {
        return (EngineDependencies) read(builder, "dependencies");
    }

    private static Object read(Object owner, String name) {
        try {
            Field field = owner.getClass().getDeclaredField(name);
            field.setAccessible(true);
            return field.get(owner);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(owner.getClass() + " has no field " + name, e);
        }
    }
}
