package dev.himada.backend;

import dev.himada.custom.CustomCode;
import dev.himada.custom.CustomDescriptor;
import dev.himada.custom.CustomVariant;
import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.Traits;
import dev.himada.internal.Variant;
import dev.himada.internal.parallel.Workers;
import dev.himada.internal.waiting.PollingLock;
import dev.himada.ops.Families;
import dev.himada.ops.formula.FormulaFamilies;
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

    public final FormulaFamilies formulas = new FormulaFamilies();

    private final PollingLock lock = new PollingLock();
    private final boolean deterministic;
    private final Workers workers;
    private final List<CustomVariant<?>> customVariants;
    /** The newest first, so that a name means the latest deployment's family. */
    private final List<CustomDescriptor> customFamilies = new CopyOnWriteArrayList<>();

    /**
     * The engine's only strong references to custom families' code. A {@code ClassValue} lets them die with the
     * defining class.
     */
    private final ClassValue<List<CustomCode<?, ?>>> definitions = new Definitions();

    private static final class Definitions extends ClassValue<List<CustomCode<?, ?>>> {
        @Override
        protected List<CustomCode<?, ?>> computeValue(Class<?> definer) {
            return new ArrayList<>();
        }
    }

    public Catalog(
            boolean deterministic, Workers workers, List<CustomCode<?, ?>> families, List<CustomVariant<?>> variants) {
        this.deterministic = deterministic;
        this.workers = workers;
        this.customVariants = List.copyOf(variants);
        for (CustomCode<?, ?> code : families) {
            register(code.family);
        }
        Set<String> taken = new HashSet<>();
        for (CustomVariant<?> custom : customVariants) {
            // Making the variant checks its traits now.
            String name = custom.variant().name();
            if (!taken.add(custom.family() + " " + name)
                    || name.matches("(scalar|vector-\\d+|native-(sse|avx\\d+|neon))(-.*)?")) {
                throw new IllegalArgumentException(
                        custom.family() + " cannot take a variant " + name + ": that name is in use or reserved");
            }
        }
    }

    /** Takes note of a family that is about to be used. */
    public void register(Family<?> family) {
        if (family instanceof CustomDescriptor custom) {
            lock.lock();
            try {
                add(custom);
            } finally {
                lock.unlock();
            }
        }
    }

    private void add(CustomDescriptor custom) {
        CustomCode<?, ?> code = custom.code();
        if (code == null || customFamilies.contains(custom)) {
            return;
        }
        if (custom.variants().isEmpty()) {
            throw new IllegalArgumentException(custom + " has no variant");
        }
        for (CustomDescriptor other : customFamilies) {
            // Another class loader means another application, or a new deployment of this one.
            CustomCode<?, ?> rival = other.name().equals(custom.name()) ? other.code() : null;
            if (rival != null
                    && rival.definer().getClassLoader() == code.definer().getClassLoader()) {
                throw new IllegalArgumentException("this engine already has another family named " + custom
                        + ": define yours once, and keep it in a constant");
            }
        }
        definitions.get(code.definer()).add(code);
        customFamilies.addFirst(custom);
    }

    /** Forgets the families of applications that have been unloaded, and returns them. */
    public List<Family<?>> removeUnloaded() {
        List<Family<?>> unloaded = new ArrayList<>();
        for (CustomDescriptor custom : List.copyOf(customFamilies)) {
            if (CustomDescriptor.unloaded(custom) && customFamilies.remove(custom)) {
                unloaded.add(custom);
            }
        }
        return unloaded;
    }

    private boolean owns(String name) {
        for (Family<?> custom : customFamilies) {
            if (custom.name().equals(name)) {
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
        return !(family instanceof CustomDescriptor) && owns(family.name());
    }

    public List<Family<?>> families() {
        return Stream.<Family<?>>concat(
                        Stream.concat(Families.all().stream(), formulas.all().stream())
                                .filter(family -> !shadowed(family)),
                        customFamilies.stream().filter(custom -> named(custom.name()) == custom))
                .toList();
    }

    /** A formula's family goes by its whole name, or by the name that the user gave it unless a built-in family has that. */
    public Family<?> named(String name) {
        for (Family<?> custom : customFamilies) {
            if (custom.name().equals(name)) {
                return custom;
            }
        }
        boolean builtIn = Families.all().stream().anyMatch(family -> isCalled(family, name));
        for (Family<?> formula : builtIn ? List.<Family<?>>of() : formulas.all()) {
            if (isCalled(formula, name) || isCalled(formula, "formula-" + name)) {
                return formula;
            }
        }
        return Families.named(name);
    }

    private static boolean isCalled(Family<?> family, String name) {
        return family.name().equals(name) || family.name().startsWith(name + ".");
    }

    public Set<String> customVariantNames() {
        Set<String> names = new HashSet<>();
        customVariants.forEach(custom -> names.add(custom.name()));
        customFamilies.forEach(family -> family.variants().forEach(variant -> names.add(variant.name())));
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
            for (CustomVariant<?> custom : customVariants) {
                if (custom.family() == family) {
                    variants.add(new Entry<>((Variant<K>) custom.variant(), Verification.EVERY_BUCKET));
                }
            }
            if (family instanceof CustomDescriptor custom) {
                for (Variant<?> variant : custom.variants()) {
                    variants.add(new Entry<>(
                            (Variant<K>) variant, variants.isEmpty() ? Verification.NONE : Verification.EVERY_BUCKET));
                }
            }
        }
        return variants;
    }

    /** A user's variant keeps its name when a later release adds a built-in one that has it too. */
    private boolean hidden(Family<?> family, Variant<?> builtIn) {
        for (CustomVariant<?> custom : customVariants) {
            if (custom.family() == family && custom.name().equals(builtIn.name())) {
                return true;
            }
        }
        return false;
    }
}
