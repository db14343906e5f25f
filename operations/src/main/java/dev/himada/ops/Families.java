package dev.himada.ops;

import dev.himada.internal.Family;
import dev.himada.internal.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The registry of the built-in families. */
public final class Families {
    private Families() {}

    /** Returns every family, each f32 one before its f64 twin. */
    public static List<Family<?>> all() {
        return join(join(FamiliesF32.all(), FamiliesF64.all()), join(FamiliesI8.all(), FamiliesEncoded.all()));
    }

    /** Returns the families that are tuned at start-up. */
    public static List<Family<?>> core() {
        return join(FamiliesF32.core(), FamiliesF64.core());
    }

    /**
     * Returns the family with a name such as {@code dot.f32}. Without a type, a name means the first family that has it.
     *
     * @throws IllegalArgumentException if there is none
     */
    public static Family<?> named(String name) {
        for (Family<?> family : all()) {
            if (family.name().equals(name) || family.name().startsWith(name + ".")) {
                return family;
            }
        }
        if (name.startsWith("formula-")) {
            throw new IllegalArgumentException(
                    "there is no family \"" + name + "\" here: a formula has one only in the program that has run it");
        }
        throw new IllegalArgumentException("there is no family \"" + name + "\"; the nearest are "
                + nearest(name, all().stream().map(Family::name).toList()));
    }

    /** Returns the family with exactly this name, or null if there is none. */
    public static @Nullable Family<?> find(String name) {
        return ByName.ALL.get(name);
    }

    /** Lists the few names that take the fewest edits to reach, with or without their type. */
    public static String nearest(String wrong, Collection<String> names) {
        return Spelling.nearest(
                wrong,
                names.stream()
                        .map(name -> wrong.contains(".") ? name : name.split("\\.", 2)[0])
                        .toList());
    }

    private static List<Family<?>> join(List<Family<?>> first, List<Family<?>> second) {
        List<Family<?>> both = new ArrayList<>(first);
        both.addAll(second);
        return List.copyOf(both);
    }

    /** A holder, so that only a program that reads names from a file makes the table. */
    private static final class ByName {
        static final Map<String, Family<?>> ALL =
                all().stream().collect(Collectors.toMap(Family::name, family -> family));
    }
}
