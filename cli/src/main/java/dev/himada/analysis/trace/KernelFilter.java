package dev.himada.analysis.trace;

import java.util.List;

/**
 * Picks kernels by any of some words. A word is a family with or without its type, a variant or the start of one up to
 * a hyphen, or both as {@code family/variant}. No word at all picks every kernel.
 */
public record KernelFilter(List<String> words) {
    public static final KernelFilter ALL = new KernelFilter(List.of());

    public boolean matches(Kernel kernel) {
        return matches(kernel.family(), kernel.variant());
    }

    public boolean matches(String family, String variant) {
        return words.isEmpty() || words.stream().anyMatch(word -> matches(word, family, variant));
    }

    private static boolean matches(String word, String family, String variant) {
        int slash = word.indexOf('/');
        return slash < 0
                ? starts(family, word, '.') || starts(variant, word, '-')
                : starts(family, word.substring(0, slash), '.') && variant.equals(word.substring(slash + 1));
    }

    private static boolean starts(String name, String word, char boundary) {
        return name.equals(word) || name.startsWith(word + boundary);
    }
}
