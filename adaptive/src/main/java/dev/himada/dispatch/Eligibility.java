package dev.himada.dispatch;

import dev.himada.api.Storage;
import dev.himada.backend.Catalog;
import dev.himada.custom.CustomDescriptor;
import dev.himada.internal.Shape;
import dev.himada.internal.Traits;
import dev.himada.internal.Variant;
import dev.himada.ops.device.Accelerator;
import dev.himada.ops.formula.FormulaFamily;
import dev.himada.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says which variants a bucket may run, and which of them a pin names. */
public final class Eligibility {
    private final Settings settings;
    private final Catalog catalog;

    Eligibility(Settings settings, Catalog catalog) {
        this.catalog = catalog;
        this.settings = settings;
    }

    /** Returns why a variant may not run calls of this shape, or null if it may once it is ready. */
    @Nullable
    String exclusion(Candidate<?> candidate, Shape shape) {
        VariantState state = candidate.state();
        Traits traits = candidate.traits();
        if (state == VariantState.QUARANTINED) {
            return "quarantined: " + candidate.reason();
        } else if (state == VariantState.UNSUPPORTED || state == VariantState.DEFERRED) {
            return candidate.reason();
        } else if (settings.deterministic && !traits.exact()) {
            return "deterministic mode needs other bits";
        } else if (!candidate.variant().suits().test(shape) && !pinned(candidate)) {
            return "it is not made for this size";
        } else if (!settings.nativeOnMapped
                && candidate.bucket.storage == Storage.MAPPED
                && (traits.code() == Traits.Code.NATIVE || traits.code() == Traits.Code.FOREIGN)) {
            return "himada.mapped.native is false";
        }
        return null;
    }

    /** Returns the variants that may run calls of this shape once they are ready. */
    public <K> List<Candidate<K>> allowed(Bucket<K> bucket, Shape shape) {
        return among(bucket.candidates(), shape);
    }

    <K> List<Candidate<K>> among(List<Candidate<K>> candidates, Shape shape) {
        List<Candidate<K>> allowed = new ArrayList<>();
        for (Candidate<K> candidate : candidates) {
            if (exclusion(candidate, shape) == null) {
                allowed.add(candidate);
            }
        }
        return allowed;
    }

    /** Returns the variants that the family's pin names, or all of them if it names none. */
    public <K> List<Candidate<K>> preferPinned(List<Candidate<K>> candidates) {
        List<Candidate<K>> pinned = new ArrayList<>();
        for (Candidate<K> candidate : candidates) {
            if (pinned(candidate)) {
                pinned.add(candidate);
            }
        }
        return pinned.isEmpty() ? candidates : pinned;
    }

    /** Returns the name, or the start of the name, that a bucket's family is pinned to, as candidates spell it. */
    public @Nullable String pin(Bucket<?> bucket) {
        String pin = settings.pins.getOrDefault(bucket.family.name(), settings.pins.get(bucket.family.builtInName()));
        if (pin == null || catalog.shadowed(bucket.family)) {
            return null;
        }
        Variant<?> configured = bucket.configuration(pin);
        return configured == null ? pin : configured.name();
    }

    /** Returns whether the family's pin names this variant. A pin that is a variant's whole name names no other. */
    public boolean pinned(Candidate<?> candidate) {
        String pin = pin(candidate.bucket);
        return pin != null
                && (candidate.name().equals(pin)
                        || (candidate.name().startsWith(pin + "-") && candidate.bucket.candidate(pin) == null));
    }

    /** Returns whether calls of this shape might be worth starting a GPU for. */
    public boolean wantsDevice(Bucket<?> bucket, Shape shape) {
        return Accelerator.mightPay(bucket.family, shape)
                && !(bucket.family instanceof CustomDescriptor || bucket.family instanceof FormulaFamily);
    }
}
