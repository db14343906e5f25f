package dev.himada.ops;

import dev.himada.spi.Family;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The registry of the built-in families. */
public final class Families {
    private Families() {}

    /** Returns every family, each f32 one before its f64 twin. */
    public static List<Family<?>> all() {
        return join(join(FamiliesF32.all(), FamiliesF64.all()), FamiliesI8.all());
    }

    /** Returns the families that are tuned at start-up. */
    public static List<Family<?>> core() {
        return join(FamiliesF32.core(), FamiliesF64.core());
    }

    /**
     * Returns the family with a name such as {@code dot.f32}.
     *
     * @throws IllegalArgumentException if there is none
     */
    public static Family<?> named(String name) {
        StringJoiner names = new StringJoiner(", ");
        for (Family<?> family : all()) {
            if (family.name().equals(name)) {
                return family;
            }
            names.add(family.name());
        }
        throw new IllegalArgumentException("there is no family \"" + name + "\"; the families are " + names);
    }

    private static List<Family<?>> join(List<Family<?>> first, List<Family<?>> second) {
        List<Family<?>> both = new ArrayList<>(first);
        both.addAll(second);
        return List.copyOf(both);
    }
}
