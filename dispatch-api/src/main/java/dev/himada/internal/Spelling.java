package dev.himada.internal;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Suggests what a misspelt name may have meant. */
public final class Spelling {
    private static final int NEAREST = 4;

    private Spelling() {}

    /** Lists the few names that take the fewest edits to reach. */
    public static String nearest(String wrong, Collection<String> names) {
        String sought = wrong.substring(0, Math.min(wrong.length(), 64)).toLowerCase(Locale.ROOT);
        return names.stream()
                .distinct()
                .sorted(Comparator.comparingInt(name -> name.contains(sought) ? 0 : edits(sought, name)))
                .limit(NEAREST)
                .collect(Collectors.joining(", "));
    }

    private static int edits(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
