package dev.himada.ops;

import dev.himada.internal.Family;
import dev.himada.ops.reduce.ByteDot;
import dev.himada.ops.reduce.ByteDotFamily;
import dev.himada.ops.search.Search;
import dev.himada.ops.search.SearchFamily;
import java.util.List;

/** The families on bytes. */
public final class FamiliesI8 {
    public static final Family<Search<Object>> MEMCHR = new SearchFamily();
    public static final Family<ByteDot<Object>> DOT = new ByteDotFamily();

    private FamiliesI8() {}

    static List<Family<?>> all() {
        return List.of(MEMCHR, DOT);
    }
}
