package dev.himada.engine;

import dev.himada.api.Storage;
import dev.himada.spi.Family;
import dev.himada.spi.Sizing;
import dev.himada.spi.family.Families;
import dev.himada.store.Profile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The buckets that are tuned at the start, in the order in which they get the budget. */
final class Startup {
    private static final long[] LENGTHS = {1024, 128, 16_384};
    private static final long[] SIDES = {64, 16, 256};

    private Startup() {}

    static List<Route<?>> routes(Router router) {
        List<Route<?>> routes = new ArrayList<>();
        for (Family<?> family : Families.core()) {
            for (long size : family.sizing() == Sizing.PRODUCT ? SIDES : LENGTHS) {
                routes.add(router.route(family, Storage.HEAP, family.sizing().shape(size)));
            }
        }
        routes.sort(Comparator.comparing(route -> route.family.element()));
        return routes;
    }

    /** Returns the routes of a profile's entries. Those of families that this engine lacks stay in the file. */
    static List<Route<?>> saved(Router router, Collection<Profile.Entry> entries) {
        Map<String, Family<?>> families = new HashMap<>();
        Families.all().forEach(family -> families.put(family.name(), family));
        List<Route<?>> routes = new ArrayList<>();
        for (Profile.Entry entry : entries) {
            Family<?> family = families.get(entry.family());
            if (family != null && family.sizing().fits(entry.shape())) {
                routes.add(router.route(family, entry.storage(), entry.shape()));
            }
        }
        return routes;
    }
}
