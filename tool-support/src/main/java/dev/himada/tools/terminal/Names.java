package dev.himada.tools.terminal;

import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.ops.Families;
import java.util.List;
import java.util.stream.Stream;

/** Reads the names and sizes that users type. */
public final class Names {
    private Names() {}

    /** Returns the families that a name stands for: {@code dot.f32} for one, or {@code dot} for every type. */
    public static List<Family<?>> families(String name) {
        List<Family<?>> found = Families.all().stream()
                .filter(family -> matches(family.name(), name))
                .toList();
        return found.isEmpty() ? List.of(Families.named(name)) : found;
    }

    /** Returns the families that some names stand for, each once, or the usual ones if there is no name. */
    public static List<Family<?>> families(List<String> names, List<Family<?>> usual) {
        return names.isEmpty()
                ? usual
                : names.stream()
                        .flatMap(name -> families(name).stream())
                        .distinct()
                        .toList();
    }

    /** Returns whether a family's name is {@code wanted}, with or without its type. */
    public static boolean matches(String family, String wanted) {
        return family.equals(wanted) || family.startsWith(wanted + ".");
    }

    /** Reads {@code 768} or {@code 597x64x50}. */
    public static long[] sides(String size) {
        if (!size.matches("\\d{1,18}([xX×]\\d{1,18})*")) {
            throw CommandException.badInput("'" + size + "' is not a size: write it as 768, 597x10 or 597x64x50");
        }
        return Stream.of(size.split("[xX×]")).mapToLong(Long::parseLong).toArray();
    }

    public static Storage storage(String name) {
        for (Storage storage : Storage.values()) {
            if (Text.label(storage).equalsIgnoreCase(name)) {
                return storage;
            }
        }
        throw CommandException.badInput(
                "unknown storage '" + name + "': choose from heap, off-heap, mixed, shared, mapped");
    }
}
