package dev.himada.engine;

import dev.himada.race.Contender;
import dev.himada.spi.Backend;
import dev.himada.spi.Family;
import dev.himada.spi.Variant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The contenders of one family. It grows as back ends open. */
final class Lineup<K> {
    final Family<K> family;

    /** The quarantines that the adaptation thread has acted on. */
    final Set<String> reported = new HashSet<>();

    private final Backends backends;
    private final Catalog catalog;
    private final List<Contender<K>> contenders = new CopyOnWriteArrayList<>();
    private volatile int libraries;

    Lineup(Family<K> family, Backends backends, Catalog catalog) {
        this.catalog = catalog;
        this.family = family;
        this.backends = backends;
    }

    /** Returns the contenders of the back ends that are open so far, scalar first. */
    List<Contender<K>> contenders() {
        if (libraries < backends.libraries().size()) {
            catchUp();
        }
        return contenders;
    }

    private synchronized void catchUp() {
        List<Backend.Library> open = backends.libraries();
        for (Backend.Library library : open.subList(libraries, open.size())) {
            for (Variant<K> variant : catalog.variants(family, library, library == open.getFirst())) {
                contenders.add(new Contender<>(family, variant, variant.traits().exact() ? firstExact() : null));
            }
        }
        libraries = open.size();
    }

    /** Returns the scalar variant that defines the deterministic bits, once it has been added. */
    private @Nullable Contender<K> firstExact() {
        for (Contender<K> contender : contenders) {
            if (contender.traits().exact()) {
                return contender;
            }
        }
        return null;
    }

    Contender<K> named(String name) {
        for (Contender<K> contender : contenders()) {
            if (contender.name().equals(name)) {
                return contender;
            }
        }
        throw new IllegalArgumentException(family + " has no variant " + name);
    }
}
