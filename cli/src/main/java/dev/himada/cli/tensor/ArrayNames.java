package dev.himada.cli.tensor;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Picks one of a file's named arrays, or says which there are. */
final class ArrayNames {
    private static final int LISTED_NAMES = 20;
    private static final int QUOTED_CHARS = 120;

    private ArrayNames() {}

    /** Returns the array of that name, or with no name the only one. */
    static <T> T choose(Map<String, T> arrays, Path file, @Nullable String name) throws IOException {
        if (arrays.isEmpty()) {
            throw new IOException("it holds no arrays");
        }
        if (name == null) {
            if (arrays.size() > 1) {
                throw new IOException("it holds " + arrays.size() + " arrays, so write " + file + ":NAME with one of "
                        + list(arrays.keySet(), ""));
            }
            return arrays.values().iterator().next();
        }
        T array = arrays.get(name);
        if (array == null) {
            throw new IOException("no array has that name: the file holds " + list(arrays.keySet(), name));
        }
        return array;
    }

    /** A model has hundreds of tensors, so those that contain the wanted name, or start most like it, come first. */
    private static String list(Collection<String> names, String wanted) {
        char[] start = wanted.toCharArray();
        String listed = names.stream()
                .map(name -> Map.entry(
                        name, name.contains(wanted) ? start.length : Arrays.mismatch(name.toCharArray(), start)))
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(LISTED_NAMES)
                .map(ranked -> quote(ranked.getKey()))
                .collect(Collectors.joining(", "));
        return names.size() <= LISTED_NAMES
                ? listed
                : listed + " and " + (names.size() - LISTED_NAMES) + " more (give part of a name to see its matches)";
    }

    static String quote(String name) {
        return "'" + shorten(name) + "'";
    }

    /** Returns text from a file at a length that suits a message. */
    static String shorten(String text) {
        return text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text;
    }
}
