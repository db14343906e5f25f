package dev.himada.dispatch;

import dev.himada.backend.BucketCheck;
import dev.himada.backend.Verification;
import dev.himada.internal.Traits;
import dev.himada.internal.Variant;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.device.DeviceFailure;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One variant in one bucket. Its {@link VariantState} changes only here, and any thread may change it. */
public final class Candidate<K> {
    /** The ticks that the first deferral lasts. Each further one lasts twice as long, up to the longest. */
    private static final int FIRST_BACK_OFF = 2;

    /** A GPU that ran out of memory waits this long at once, since each call that fails pays its transfers twice. */
    private static final int LONGEST_BACK_OFF = 300;

    /** A state, and why the variant is in it if that keeps it from running. */
    private record Status(VariantState state, String reason) {}

    public final Bucket<K> bucket;

    private final VariantKernels<K> kernels;
    private final AtomicReference<Status> status = new AtomicReference<>(new Status(VariantState.UNCHECKED, ""));
    private volatile int backOff;
    private volatile int ticksLeft;

    Candidate(Bucket<K> bucket, VariantKernels<K> kernels) {
        this.bucket = bucket;
        this.kernels = kernels;
    }

    /** Returns a new candidate for another configuration of this variant. */
    Candidate<K> configured(Variant<K> variant) {
        return new Candidate<>(bucket, new VariantKernels<>(kernels, variant));
    }

    public String name() {
        return kernels.variant.name();
    }

    public Variant<K> variant() {
        return kernels.variant;
    }

    public Traits traits() {
        return kernels.variant.traits();
    }

    public boolean threaded() {
        return traits().threads() > 1;
    }

    public boolean onDevice() {
        return traits().code() == Traits.Code.DEVICE;
    }

    public boolean needsCompiling() {
        return traits().code() == Traits.Code.VECTOR_API;
    }

    /** Returns whether it is one of Himada's own CPU kernels, whose time can be predicted, or a family's reference. */
    public boolean predictable() {
        return kernels.verification == Verification.NONE || kernels.verification == Verification.KNOWN_ANSWER;
    }

    /** Returns whether it is a user's variant that needs no warming. */
    public boolean ownJava() {
        return kernels.verification == Verification.EVERY_BUCKET && !needsCompiling();
    }

    public VariantState state() {
        return kernels.quarantine() != null ? VariantState.QUARANTINED : status().state;
    }

    private Status status() {
        return Objects.requireNonNull(status.get());
    }

    public boolean ready() {
        return state() == VariantState.READY;
    }

    /** Returns why it is deferred, unsupported or quarantined. */
    public String reason() {
        return Objects.requireNonNullElse(kernels.quarantine(), status().reason);
    }

    /** Returns whether it is ready, or can be made so within milliseconds, and therefore by a caller. */
    public boolean nearlyReady() {
        return ready()
                || (state() == VariantState.UNCHECKED
                        && kernels.verification != Verification.EVERY_BUCKET
                        && (predictable() || kernels.verified(bucket.storage))
                        && (!needsCompiling() || warmed()));
    }

    /** Returns whether it has been run until the JIT had finished with it, on this storage. */
    public boolean warmed() {
        return kernels.warmed(bucket.storage);
    }

    /** Returns the kernel for this bucket's calls. */
    public K kernel() {
        return bucket.family.shortcut(Objects.requireNonNull(kernels.load(bucket.storage)), bucket.maxWork());
    }

    /**
     * Makes the checks that an unchecked variant needs, and leaves it in another state.
     *
     * @param checkpoint is run often, and may throw {@link Cancelled}; a nearly ready variant needs none
     */
    public void check(@Nullable Runnable checkpoint) {
        if (state() != VariantState.UNCHECKED) {
            return;
        }
        try {
            K kernel = kernels.load(bucket.storage);
            if (kernel == null) {
                move(VariantState.UNSUPPORTED, "it has no kernel for this storage");
                return;
            }
            if (kernels.verification != Verification.KNOWN_ANSWER
                    || !bucket.router.saved().provesVerified(this)) {
                kernels.verify(kernel, bucket.storage, checkpoint);
            }
            if (kernels.verification == Verification.EVERY_BUCKET
                    && !BucketCheck.run(
                            bucket.family,
                            kernel,
                            bucket.storage,
                            bucket.shape(),
                            bucket.router.scratchBytes,
                            Objects.requireNonNull(checkpoint))) {
                move(VariantState.UNSUPPORTED, "checking it at this size takes more memory than himada.scratch allows");
            } else {
                move(needsCompiling() && !warmed() ? VariantState.COMPILING : VariantState.READY, "");
            }
        } catch (Cancelled e) {
            throw e;
        } catch (Throwable e) {
            fail(e);
        }
    }

    /** Takes note of the end of a warm-up, after which Vector API code may still be uncompiled. */
    public void warmedUp(boolean compiled) {
        if (compiled) {
            kernels.markWarmed(bucket.storage);
            move(VariantState.READY, "");
        } else {
            defer("the JIT has not compiled it yet", FIRST_BACK_OFF);
        }
    }

    /** Takes note of what a check or a call threw. A lack of memory or of stack defers it, and all else quarantines it. */
    public void fail(Throwable problem) {
        Throwable thrown =
                problem instanceof MismatchException && problem.getCause() != null ? problem.getCause() : problem;
        if (DeviceFailure.blameless(problem)) {
            defer(String.valueOf(thrown.getMessage()), LONGEST_BACK_OFF);
        } else if (problem instanceof OutOfMemoryError || (problem instanceof StackOverflowError && predictable())) {
            defer("there was too little memory to check it", FIRST_BACK_OFF);
        } else if (state().leadsTo(VariantState.QUARANTINED)) {
            kernels.quarantine(problem);
            bucket.router.quarantined(this);
        }
    }

    private void defer(String reason, int ticks) {
        if (state().leadsTo(VariantState.DEFERRED)) {
            ticksLeft = backOff = Math.clamp(2L * backOff, ticks, LONGEST_BACK_OFF);
            // It is queued first, so that nothing can leave it deferred with no end.
            bucket.router.deferred.add(this);
            move(VariantState.DEFERRED, reason);
        }
    }

    /** Counts ticks off a deferral, and returns whether it is over. One thread calls this. */
    public boolean countDown(int ticks) {
        int left = ticksLeft - ticks;
        ticksLeft = left;
        if (left <= 0) {
            move(VariantState.UNCHECKED, "");
        }
        return left <= 0;
    }

    /** Does nothing if another thread has meanwhile moved the variant to a state that does not lead there. */
    private void move(VariantState next, String reason) {
        Status now;
        do {
            now = status();
            if (!now.state.leadsTo(next)) {
                return;
            }
        } while (!status.compareAndSet(now, new Status(next, reason)));
    }
}
