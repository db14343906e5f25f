package dev.himada.dispatch;

import dev.himada.api.Storage;
import dev.himada.backend.Catalog;
import dev.himada.backend.Verification;
import dev.himada.internal.Family;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.conformance.Conformance;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** What all buckets of a family share of one variant: its kernel for each storage kind, and what that has passed. */
final class VariantKernels<K> {
    private static final int KINDS = Storage.values().length;

    final Variant<K> variant;
    final Verification verification;

    private final Family<K> family;
    private final AtomicReferenceArray<@Nullable K> kernels = new AtomicReferenceArray<>(KINDS);
    private final Set<Storage> verified;
    private final Set<Storage> warmed;
    private final AtomicReference<@Nullable String> quarantine;

    VariantKernels(Family<K> family, Catalog.Entry<K> entry) {
        this.family = family;
        this.variant = entry.variant();
        this.verification = entry.verification();
        this.verified = ConcurrentHashMap.newKeySet();
        this.warmed = ConcurrentHashMap.newKeySet();
        this.quarantine = new AtomicReference<>();
    }

    /** Makes another configuration of a variant. It runs the same code, and so shares what that has passed or failed. */
    VariantKernels(VariantKernels<K> other, Variant<K> configured) {
        this.family = other.family;
        this.variant = configured;
        this.verification = other.verification;
        this.verified = other.verified;
        this.warmed = other.warmed;
        this.quarantine = other.quarantine;
    }

    /** Returns the kernel for a storage kind, or null if there is none. */
    @Nullable
    K load(Storage storage) {
        K kernel = kernels.get(storage.ordinal());
        if (kernel == null) {
            kernel = variant.kernels().apply(storage);
            kernels.set(storage.ordinal(), kernel);
        }
        return kernel;
    }

    /** Makes the check that holds for every bucket on a storage kind, unless it has been passed. */
    void verify(K kernel, Storage storage, @Nullable Runnable checkpoint) throws MismatchException {
        if (verified(storage)) {
            return;
        }
        if (verification == Verification.KNOWN_ANSWER) {
            family.checkKnownAnswer(kernel, storage, variant.traits().exact());
        } else {
            Scratch scratch = Scratch.forChecks(storage);
            Conformance.verify(
                    family,
                    kernel,
                    verification == Verification.EVERY_BUCKET ? scratch.forUserKernel() : scratch,
                    Depth.QUICK,
                    Objects.requireNonNull(checkpoint));
        }
        verified.add(storage);
    }

    boolean verified(Storage storage) {
        return verification == Verification.NONE || verified.contains(storage);
    }

    boolean warmed(Storage storage) {
        return warmed.contains(storage);
    }

    void markWarmed(Storage storage) {
        warmed.add(storage);
    }

    /** Returns why this variant may never run again, or null. */
    @Nullable
    String quarantine() {
        return quarantine.get();
    }

    void quarantine(Throwable cause) {
        quarantine.set(cause instanceof MismatchException ? String.valueOf(cause.getMessage()) : "threw " + cause);
    }
}
