package dev.himada.dispatch;

import dev.himada.api.Storage;
import dev.himada.custom.CustomDescriptor;
import dev.himada.internal.Family;
import dev.himada.internal.Parameter;
import dev.himada.internal.Shape;
import dev.himada.internal.Variant;
import dev.himada.policy.Account;
import dev.himada.policy.CostModel;
import dev.himada.policy.Measurement;
import dev.himada.policy.Timing;
import dev.himada.store.Profile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The calls of one family, on one storage kind, that are alike enough in size and shape to share a choice. */
public final class Bucket<K> {
    /** How well the bucket's choice is founded. */
    public enum State {
        /** Nothing has been measured, so it runs the variant that the cost model predicts. */
        PREDICTED,

        /** Its variants are taking turns on the program's own calls. */
        RACING,

        /** It was raced at a smaller shape, or on a machine that was hot or loaded, and is to be raced again. */
        PROVISIONAL,

        MEASURED
    }

    /** The candidates, which cover so many of the family's variants. */
    private record Known<K>(List<Candidate<K>> candidates, int variants) {}

    public final Family<K> family;
    public final Storage storage;

    final Router router;
    final int index;
    final BucketStats stats;

    private final FamilyVariants<K> variants;
    private final String label;
    private final String key;
    private final AtomicReference<Known<K>> candidates = new AtomicReference<>(new Known<>(List.of(), 0));

    // Only the router writes these, and it holds the table's lock.
    volatile Shape firstShape;
    volatile boolean used;
    volatile @Nullable Measurement measurement;
    volatile @Nullable Choice<K> choice;
    volatile @Nullable LiveRace<K> liveRace;

    Bucket(Router router, FamilyVariants<K> variants, Storage storage, Shape shape) {
        this.router = router;
        this.variants = variants;
        this.family = variants.family;
        this.storage = storage;
        this.index = family.sizing().bucket(shape);
        this.label = Profile.label(family.sizing(), storage, shape);
        this.key = family.name() + " " + label;
        this.firstShape = notEmpty(shape);
        this.stats = new BucketStats(this, shape);
    }

    /** Returns a shape that can be raced in the place of one that may have a side of 0. */
    public static Shape notEmpty(Shape shape) {
        return new Shape(Math.max(1, shape.m()), Math.max(1, shape.k()), Math.max(1, shape.n()), shape.top());
    }

    public String label() {
        return label;
    }

    /** Returns whether a profile may hold this bucket. It may not if its family has lost its name to a user's, or is unloaded. */
    public boolean savable() {
        return !router.catalog.shadowed(family) && !CustomDescriptor.unloaded(family);
    }

    /** Returns the key of its entry in a profile. */
    public String key() {
        return key;
    }

    /** Returns the most work that a call has. */
    public long maxWork() {
        return family.sizing().limit(index);
    }

    public State state() {
        Measurement measured = measurement;
        if (liveRace != null) {
            return State.RACING;
        } else if (measured == null) {
            return State.PREDICTED;
        }
        return measured.extrapolated() || measured.conditions() != Measurement.Conditions.QUIET
                ? State.PROVISIONAL
                : State.MEASURED;
    }

    /** Returns whether a program has called this bucket or asked for it to be tuned. */
    public boolean used() {
        return used;
    }

    public @Nullable Measurement measurement() {
        return measurement;
    }

    public Map<String, Timing> timings() {
        Measurement measured = measurement;
        return measured == null ? Map.of() : measured.timings();
    }

    /** Returns the choice of a bucket that the router has refreshed, as it has every used one. */
    public Choice<K> choice() {
        return Objects.requireNonNull(choice);
    }

    /** Returns the shape that the choice is for: the one that was measured, or else that of the first call. */
    public Shape shape() {
        Measurement measured = measurement;
        return measured == null ? firstShape : measured.shape();
    }

    /** Returns the shape of a recent call. */
    public Shape recentShape() {
        return notEmpty(usage().shape());
    }

    public BucketStats.Total usage() {
        return stats.read();
    }

    public void resetUsage() {
        stats.reset();
    }

    /**
     * Returns a candidate for each variant of the back ends that are open so far, scalar first, and for each configuration of one that
     * has been predicted, pinned, measured or asked for.
     */
    public List<Candidate<K>> candidates() {
        List<VariantKernels<K>> all = variants.all();
        while (Objects.requireNonNull(candidates.get()).variants < all.size()) {
            Known<K> known = Objects.requireNonNull(candidates.get());
            List<Candidate<K>> more = new ArrayList<>(known.candidates);
            int count = all.size();
            for (int i = known.variants; i < count; i++) {
                Candidate<K> plain = new Candidate<>(this, all.get(i));
                Variant<K> predicted = CostModel.withBestThreads(family, plain.variant(), firstShape);
                more.add(plain);
                if (!predicted.name().equals(plain.name())) {
                    more.add(plain.configured(predicted));
                }
            }
            candidates.compareAndSet(known, new Known<>(List.copyOf(more), count));
        }
        configure(router.named(this));
        for (String name : timings().keySet()) {
            configure(name);
        }
        return knownCandidates();
    }

    private void configure(String name) {
        Variant<K> variant = candidate(name) == null ? configuration(name) : null;
        if (variant != null) {
            add(Objects.requireNonNull(candidate(Variant.plainName(name))), variant);
        }
    }

    /** Returns the variant that a name with parameters describes, or null if it has none or describes nothing here. */
    @Nullable
    Variant<K> configuration(String name) {
        Candidate<K> plain = name.indexOf(Variant.SEPARATOR) < 0 ? null : candidate(Variant.plainName(name));
        return plain == null ? null : plain.variant().named(name);
    }

    /** Returns the candidate that is another with one of its parameters at one of its values. This waits for no lock. */
    public Candidate<K> configured(Candidate<K> other, Parameter parameter, String value) {
        return add(other, Objects.requireNonNull(other.variant().at(parameter.name(), value)));
    }

    private Candidate<K> add(Candidate<K> other, Variant<K> variant) {
        while (true) {
            Known<K> known = Objects.requireNonNull(candidates.get());
            Candidate<K> present = candidate(variant.name());
            if (present != null) {
                return present;
            }
            List<Candidate<K>> more = new ArrayList<>(known.candidates);
            more.add(other.configured(variant));
            candidates.compareAndSet(known, new Known<>(List.copyOf(more), known.variants));
        }
    }

    /** Returns the candidates as they last stood. This waits for no lock, and so may be called with one held. */
    List<Candidate<K>> knownCandidates() {
        return Objects.requireNonNull(candidates.get()).candidates;
    }

    /** Returns the variant that the bucket would run if nothing had been measured. */
    public String firstChoice() {
        return router.rules.firstChoice(this).name();
    }

    /** Counts time that the tuning thread has spent on this bucket, and a race if that ended one. */
    public void tuned(double nanos, boolean raced) {
        stats.tuned(nanos, raced);
    }

    public Account account() {
        return stats.account();
    }

    public @Nullable Candidate<K> candidate(String name) {
        for (Candidate<K> candidate : knownCandidates()) {
            if (candidate.name().equals(name)) {
                return candidate;
            }
        }
        return null;
    }
}
