package dev.himada.race;

import dev.himada.api.Storage;
import dev.himada.spi.Family;
import dev.himada.spi.Traits;
import dev.himada.spi.Variant;
import dev.himada.spi.check.Conformance;
import dev.himada.spi.check.Depth;
import dev.himada.spi.check.MismatchException;
import dev.himada.spi.device.DeviceFailure;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** A variant of one family in one engine, and how far it is trusted on each storage kind. */
public final class Contender<K> {
    /** How far a kernel has come. Only a ready one gets calls. */
    private enum Stage {
        UNCHECKED,
        UNSUPPORTED,
        VERIFIED,
        READY
    }

    private static final int KINDS = Storage.values().length;

    private final Family<K> family;
    private final Variant<K> variant;
    private final AtomicReferenceArray<@Nullable K> kernels = new AtomicReferenceArray<>(KINDS);
    private final AtomicReferenceArray<@Nullable Stage> stages = new AtomicReferenceArray<>(KINDS);
    private final Set<Storage> warmed = ConcurrentHashMap.newKeySet();
    private volatile @Nullable String quarantine;

    private final @Nullable Contender<K> model;

    /** The hash of its results in verification. An exact variant's is the same on every storage kind. */
    private volatile long digest;

    /** Makes a contender, which must give the very bits of {@code model} if there is one. */
    public Contender(Family<K> family, Variant<K> variant, @Nullable Contender<K> model) {
        this.model = model;
        this.family = family;
        this.variant = variant;
    }

    public String name() {
        return variant.name();
    }

    public Variant<K> variant() {
        return variant;
    }

    public Traits traits() {
        return variant.traits();
    }

    /** Returns why this variant may never run again, or null. */
    public @Nullable String quarantine() {
        return quarantine;
    }

    public void quarantine(Throwable cause) {
        quarantine = cause instanceof MismatchException ? String.valueOf(cause.getMessage()) : "threw " + cause;
    }

    public boolean unsupported(Storage storage) {
        return stage(storage) == Stage.UNSUPPORTED;
    }

    /** Returns whether it is verified and, if it is Vector API code, compiled. */
    public boolean ready(Storage storage) {
        return quarantine == null && stage(storage) == Stage.READY;
    }

    /** Returns the kernel for calls of up to {@code maxWork}. */
    public K kernel(Storage storage, long maxWork) {
        return family.shortcut(Objects.requireNonNull(load(storage)), maxWork);
    }

    /** Checks the kernel against the reference, once, and quarantines it if it is wrong. Returns whether it passed. */
    public boolean verify(Storage storage, Runnable checkpoint) {
        if (quarantine == null && stage(storage) == Stage.UNCHECKED) {
            try {
                K kernel = load(storage);
                if (kernel != null) {
                    digest = Conformance.verify(family, kernel, storage, Depth.QUICK, checkpoint);
                    if (model != null && model.verify(storage, checkpoint) && model.digest != digest) {
                        throw new MismatchException("its bits differ from those of " + model.name());
                    }
                }
                stages.compareAndSet(
                        storage.ordinal(),
                        null,
                        kernel == null ? Stage.UNSUPPORTED : needsCompiling() ? Stage.VERIFIED : Stage.READY);
            } catch (Cancelled | OutOfMemoryError e) {
                throw e;
            } catch (Throwable e) {
                if (DeviceFailure.blameless(e)) {
                    return false;
                }
                quarantine(e);
            }
        }
        return quarantine == null && !unsupported(storage);
    }

    public boolean onDevice() {
        return traits().code() == Traits.Code.DEVICE;
    }

    public boolean needsCompiling() {
        return traits().code() == Traits.Code.VECTOR_API;
    }

    boolean warmed(Storage storage) {
        return warmed.contains(storage);
    }

    void markWarmed(Storage storage) {
        warmed.add(storage);
        stages.compareAndSet(storage.ordinal(), Stage.VERIFIED, Stage.READY);
    }

    private Stage stage(Storage storage) {
        return Objects.requireNonNullElse(stages.get(storage.ordinal()), Stage.UNCHECKED);
    }

    private @Nullable K load(Storage storage) {
        K kernel = kernels.get(storage.ordinal());
        if (kernel == null) {
            kernel = variant.kernels().apply(storage);
            kernels.set(storage.ordinal(), kernel);
        }
        return kernel;
    }
}
