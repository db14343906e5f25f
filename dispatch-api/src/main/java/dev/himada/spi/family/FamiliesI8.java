package dev.himada.spi.family;

import dev.himada.spi.Family;
import dev.himada.spi.kernel.ByteDot;
import dev.himada.spi.kernel.Search;
import java.util.List;

/** The families on bytes. */
public final class FamiliesI8 {
    public static final Family<Search<Object>> MEMCHR = new MemchrFamily();
    public static final Family<ByteDot<Object>> DOT = new ByteDotFamily();

    private FamiliesI8() {}

    static List<Family<?>> all() {
        return List.of(MEMCHR, DOT);
    }
}
