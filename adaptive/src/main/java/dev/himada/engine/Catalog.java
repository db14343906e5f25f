package dev.himada.engine;

import dev.himada.own.OwnFamily;
import dev.himada.own.OwnVariant;
import dev.himada.spi.Backend;
import dev.himada.spi.Family;
import dev.himada.spi.Variant;
import dev.himada.spi.Workers;
import dev.himada.spi.family.Families;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** The families and variants of one engine: the built-in ones, and the user's own. */
final class Catalog {
    private final boolean deterministic;
    private final Workers workers;
    private final List<OwnVariant<?>> ownVariants;
    private final List<Family<?>> ownFamilies = new CopyOnWriteArrayList<>();

    Catalog(boolean deterministic, Workers workers, EngineDependencies parts) {
        this.deterministic = deterministic;
        this.workers = workers;
        this.ownVariants = List.copyOf(parts.variants);
        for (Family<?> family : parts.families) {
            admit(family);
        }
        Set<String> taken = new HashSet<>();
        for (OwnVariant<?> own : ownVariants) {
            // Making the variant checks its traits now.
            String name = own.variant().name();
            if (!taken.add(own.family() + " " + name)
                    || name.matches("(scalar|vector-\\d+|native-(sse|avx\\d+|neon))(-.*)?")) {
                throw new IllegalArgumentException(
                        own.family() + " cannot take a variant " + name + ": that name is in use or reserved");
            }
        }
    }

    /** Takes note of a family that is about to be used. */
    synchronized void admit(Family<?> family) {
        if (family instanceof OwnFamily<?, ?> own && !ownFamilies.contains(own)) {
            if (own.variants().isEmpty()) {
                throw new IllegalArgumentException(own + " has no variant");
            }
            if (families().stream().anyMatch(other -> other.name().equals(own.name()))) {
                throw new IllegalArgumentException("this engine already has another family named " + own
                        + ": define yours once, and keep it in a constant");
            }
            ownFamilies.add(own);
        }
    }

    List<Family<?>> families() {
        return Stream.concat(Families.all().stream(), ownFamilies.stream()).toList();
    }

    Family<?> named(String name) {
        return ownFamilies.stream()
                .filter(family -> family.name().equals(name))
                .findAny()
                .orElseGet(() -> Families.named(name));
    }

    Set<String> ownVariantNames() {
        Set<String> names = new HashSet<>();
        ownVariants.forEach(own -> names.add(own.name()));
        ownFamilies.forEach(
                family -> ((OwnFamily<?, ?>) family).variants().forEach(variant -> names.add(variant.name())));
        return names;
    }

    /** Returns a back end's variants of a family. The user's own come with the first back end's. */
    @SuppressWarnings("unchecked") // A variant is of its own family's contract.
    <K> List<Variant<K>> variants(Family<K> family, Backend.Library library, boolean first) {
        List<Variant<K>> variants = new ArrayList<>();
        for (Variant<K> variant : library.variants(family, workers)) {
            // Outside deterministic mode an exact variant is only a slower copy of another.
            if ((deterministic || !variant.traits().exact()) && !hidden(family, variant)) {
                variants.add(variant);
            }
        }
        if (first) {
            for (OwnVariant<?> own : ownVariants) {
                if (own.family() == family) {
                    variants.add((Variant<K>) own.variant());
                }
            }
            if (family instanceof OwnFamily<K, ?> own) {
                variants.addAll(own.variants());
            }
        }
        return variants;
    }

    /** A user's variant keeps its name when a later release adds a built-in one that has it too. */
    private boolean hidden(Family<?> family, Variant<?> builtIn) {
        return ownVariants.stream()
                .anyMatch(own -> own.family() == family && own.name().equals(builtIn.name()));
    }
}
