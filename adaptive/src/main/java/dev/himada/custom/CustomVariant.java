package dev.himada.custom;

import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.Traits;
import dev.himada.internal.Variant;
import java.util.List;

/** A user's kernel on arrays, for a built-in family. */
public record CustomVariant<K>(Family<K> family, String name, K kernel, int threads, int vectorBits) {
    public CustomVariant {
        checkName("variant", name);
    }

    /** Returns a variant of the one of {@code families} that has this operation's name. */
    public static <K> CustomVariant<K> of(List<Family<K>> families, String operation, String name, K kernel) {
        for (Family<K> family : families) {
            if (family.name().equals(operation) || family.name().startsWith(operation + ".")) {
                return new CustomVariant<>(family, name, kernel, 1, 0);
            }
        }
        throw new IllegalArgumentException(
                "a kernel of this shape cannot be a variant of '" + operation + "', only of " + families);
    }

    public CustomVariant<K> withHeat(int threadCount, int bits) {
        return new CustomVariant<>(family, name, kernel, threadCount, bits);
    }

    public Variant<K> variant() {
        return new Variant<>(
                name, traits(threads, vectorBits, false), storage -> storage == Storage.HEAP ? kernel : null);
    }

    static Traits traits(int threads, int vectorBits, boolean exact) {
        if (threads < 1 || threads > 4096 || vectorBits < 0 || vectorBits > 2048) {
            throw new IllegalArgumentException("threads is " + threads + " and vectorBits is " + vectorBits
                    + ", but they must be from 1 to 4096 and from 0 to 2048");
        }
        return new Traits(Traits.Code.JAVA, vectorBits, threads, exact);
    }

    static String checkName(String what, String name) {
        if (!name.matches("[a-z0-9][a-z0-9.-]{0,63}")) {
            throw new IllegalArgumentException("a " + what
                    + "'s name is up to 64 lower-case letters, digits, dots and hyphens, not '" + name + "'");
        }
        return name;
    }
}
