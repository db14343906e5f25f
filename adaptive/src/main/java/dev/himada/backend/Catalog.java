package dev.himada.backend;

import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.Traits;
import dev.himada.internal.Variant;
import dev.himada.internal.parallel.Workers;
import dev.himada.internal.waiting.PollingLock;
import dev.himada.ops.Families;
import dev.himada.own.OwnCode;
import dev.himada.own.OwnFamily;
import dev.himada.own.OwnVariant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** The families and variants of one engine: the built-in ones, and the user's own. */
public final class Catalog {
    /** A variant, and what it must pass. */
    public record Entry<K>(Variant<K> variant, Verification verification) {}

    private final PollingLock lock = new PollingLock();
    private final boolean deterministic;
    private final Workers workers;
    private final List<OwnVariant<?>> ownVariants;
    /** The newest first, so that a name means the latest deployment's family. */
    private final List<OwnFamily> ownFamilies = new CopyOnWriteArrayList<>();

    /** Keeps each family's code for as long as the class that defined it is loaded, and no longer. */
    private final ClassValue<List<OwnCode<?, ?>>> definitions = new Definitions();

    private static final class Definitions extends ClassValue<List<OwnCode<?, ?>>> {
        @Override
        protected List<OwnCode<?, ?>> computeValue(Class<?> definer) {
            return new ArrayList<>();
        }
    }

    public Catalog(boolean deterministic, Workers workers, List<OwnCode<?, ?>> families, List<OwnVariant<?>> variants) {
        this.deterministic = deterministic;
        this.workers = workers;
        this.ownVariants = List.copyOf(variants);
        for (OwnCode<?, ?> code : families) {
            register(code.family);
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
    public void register(Family<?> family) {
        if (family instanceof OwnFamily own) {
            lock.lock();
            try {
                add(own);
            } finally {
                lock.unlock();
            }
        }
    }

    private void add(OwnFamily own) {
        OwnCode<?, ?> code = own.code();
        if (code == null || ownFamilies.contains(own)) {
            return;
        }
        if (own.variants().isEmpty()) {
            throw new IllegalArgumentException(own + " has no variant");
        }
        for (OwnFamily other : ownFamilies) {
            // Another class loader means another application, or a new deployment of this one.
            OwnCode<?, ?> rival = other.name().equals(own.name()) ? other.code() : null;
            if (rival != null
                    && rival.definer().getClassLoader() == code.definer().getClassLoader()) {
                throw new IllegalArgumentException("this engine already has another family named " + own
                        + ": define yours once, and keep it in a constant");
            }
        }
        definitions.get(code.definer()).add(code);
        ownFamilies.addFirst(own);
    }

    /** Forgets the families of applications that have been unloaded, and returns them. */
    public List<Family<?>> removeUnloaded() {
        List<Family<?>> unloaded = new ArrayList<>();
        for (OwnFamily own : List.copyOf(ownFamilies)) {
            if (OwnFamily.unloaded(own) && ownFamilies.remove(own)) {
                unloaded.add(own);
            }
        }
        return unloaded;
    }

    private boolean owns(String name) {
        for (Family<?> own : ownFamilies) {
            if (own.name().equals(name)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Returns whether a family is a built-in one whose name a user's family has taken. Its methods still work, but in
     * pins, profiles and {@code tune} the name means the user's.
     */
    public boolean shadowed(Family<?> family) {
        return !(family instanceof OwnFamily) && owns(family.name());
    }

    public List<Family<?>> families() {
        return Stream.concat(
                        Families.all().stream().filter(family -> !shadowed(family)),
                        ownFamilies.stream().filter(own -> named(own.name()) == own))
                .toList();
    }

    public Family<?> named(String name) {
        return ownFamilies.stream()
                .<Family<?>>map(own -> own)
                .filter(family -> family.name().equals(name))
                .findFirst()
                .orElseGet(() -> Families.named(name));
    }

    public Set<String> ownVariantNames() {
        Set<String> names = new HashSet<>();
        ownVariants.forEach(own -> names.add(own.name()));
        ownFamilies.forEach(family -> family.variants().forEach(variant -> names.add(variant.name())));
        return names;
    }

    /** Returns a back end's variants of a family. The user's own come with the first back end's. */
    @SuppressWarnings("unchecked") // A variant is of its own family's contract.
    public <K> List<Entry<K>> variants(Family<K> family, Backend.Library library, boolean first) {
        List<Entry<K>> variants = new ArrayList<>();
        for (Variant<K> variant : library.variants(family, workers)) {
            // Outside deterministic mode an exact variant is only a slower copy of another.
            if ((deterministic || !variant.traits().exact()) && !hidden(family, variant)) {
                Traits.Code code = variant.traits().code();
                boolean ours = code == Traits.Code.NATIVE || code == Traits.Code.VECTOR_API;
                variants.add(new Entry<>(
                        variant,
                        first ? Verification.NONE : ours ? Verification.KNOWN_ANSWER : Verification.REFERENCE));
            }
        }
        if (first) {
            for (OwnVariant<?> own : ownVariants) {
                if (own.family() == family) {
                    variants.add(new Entry<>((Variant<K>) own.variant(), Verification.EVERY_BUCKET));
                }
            }
            if (family instanceof OwnFamily own) {
                for (Variant<?> variant : own.variants()) {
                    variants.add(new Entry<>(
                            (Variant<K>) variant, variants.isEmpty() ? Verification.NONE : Verification.EVERY_BUCKET));
                }
            }
        }
        return variants;
    }

    /** A user's variant keeps its name when a later release adds a built-in one that has it too. */
    private boolean hidden(Family<?> family, Variant<?> builtIn) {
        for (OwnVariant<?> own : ownVariants) {
            if (own.family() == family && own.name().equals(builtIn.name())) {
                return true;
            }
        }
        return false;
    }
}
