package dev.himada.call;

import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.memory.Element;
import dev.himada.internal.waiting.PollingLock;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.FamiliesF64;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.reduce.ShortDotF32;
import dev.himada.ops.reduce.ShortDotF64;
import dev.himada.trace.Tracing;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Maps a family, a storage kind and a bucket to a metered kernel. Reading takes no lock and allocates nothing. */
public final class DispatchTable implements Tracing.Target {
    private static final int KINDS = Storage.values().length;
    private static final int VECTOR_BUCKETS = Sizing.VECTOR.buckets();
    private static final MeteredKernel<?>[] EMPTY = {};

    /** Supplies the metered kernel of a bucket that has had no call yet, and publishes it. */
    public interface Resolver {
        <K> MeteredKernel<K> firstUse(Family<K> family, Storage storage, Shape shape);
    }

    /** Whether the shortest dot products on arrays have chosen the kernel that their callers inline. */
    public boolean inlinesDotF32;

    public boolean inlinesDotF64;

    /** Guards changes to the table, and to the buckets that it stands for. Nothing slow happens while it is held. */
    public final PollingLock lock = new PollingLock();

    private final Resolver resolver;
    private final Map<Long, BoundSite> sites = new HashMap<>();
    private int tracePeriod;
    private @Nullable Runnable alarm;

    /**
     * By family, then by slot. Readers race with the writer on purpose: the fields of a metered kernel that they rely on are
     * final, and a null or a short array only sends them to the resolver.
     */
    private @Nullable MeteredKernel<?>[] @Nullable [] byFamily = new MeteredKernel<?>[0][];

    /** The metered kernels of the reductions on arrays once more, by family and bucket, which saves their short calls a lookup. */
    private @Nullable MeteredKernel<?>[] onArrays = EMPTY;

    public DispatchTable(Resolver resolver) {
        this.resolver = resolver;
    }

    /** Returns the metered kernel for a call of m×k×n. The family says which bucket that is. */
    public <K> MeteredKernel<K> select(Family<K> family, Storage storage, long m, long k, long n) {
        return select(family, storage, family.sizing().bucket(m, k, n), m, k, n);
    }

    /** Returns the metered kernel for a call of m×k×n, which lies in {@code bucket}. */
    public <K> MeteredKernel<K> select(Family<K> family, Storage storage, int bucket, long m, long k, long n) {
        MeteredKernel<K> metered = published(family, storage, bucket);
        return metered != null ? metered : resolver.firstUse(family, storage, new Shape(m, k, n));
    }

    /** Returns the metered kernel for a reduction on arrays of this length. */
    public <K> MeteredKernel<K> selectOnArrays(Family<K> family, int length) {
        var flat = onArrays;
        int slot = family.id() * VECTOR_BUCKETS + Sizing.vectorBucket(length);
        @SuppressWarnings("unchecked") // publish() files each kernel under its own family.
        var metered = slot < flat.length ? (MeteredKernel<K>) flat[slot] : null;
        return metered != null ? metered : resolver.firstUse(family, Storage.HEAP, Shape.vector(length));
    }

    /** Returns the call site for a family and a length, which follows the choice of that length's bucket. */
    public BoundSite bind(Family<Reduction<Object>> family, int length) {
        if (length < 0) {
            throw new IllegalArgumentException("length is " + length + " but must not be negative");
        }
        selectOnArrays(family, length);
        BoundSite made = new BoundSite(this, family, length);
        lock.lock();
        try {
            BoundSite site = sites.computeIfAbsent((long) family.id() << Integer.SIZE | length, key -> made);
            site.follow(selectOnArrays(family, length));
            return site;
        } finally {
            lock.unlock();
        }
    }

    /** Returns the metered kernel for a search that keeps k of its candidates for each query. */
    public <K> MeteredKernel<K> selectSearch(
            Family<K> family, Storage storage, int queries, int cols, int candidates, int k) {
        int top = Math.min(k, candidates);
        MeteredKernel<K> metered = published(family, storage, Sizing.searchBucket(queries, cols, candidates, top));
        return metered != null
                ? metered
                : resolver.firstUse(family, storage, Shape.search(queries, cols, candidates, top));
    }

    @SuppressWarnings("unchecked") // publish() files each kernel under its own family.
    private <K> @Nullable MeteredKernel<K> published(Family<K> family, Storage storage, int bucket) {
        var families = byFamily;
        int id = family.id();
        var slots = id < families.length ? families[id] : EMPTY;
        int slot = bucket * KINDS + storage.ordinal();
        return slots != null && slot < slots.length ? (MeteredKernel<K>) slots[slot] : null;
    }

    /** Sends a bucket's calls to a metered kernel. The lock must be held. */
    public void publish(int bucket, MeteredKernel<?> metered) {
        Family<?> family = metered.subject.family();
        Storage storage = metered.subject.storage();
        var families = family.id() < byFamily.length ? byFamily : Arrays.copyOf(byFamily, family.id() + 1);
        if (families[family.id()] == null) {
            families[family.id()] = new MeteredKernel<?>[family.sizing().buckets() * KINDS];
        }
        metered.trace(tracePeriod);
        metered.beforeNextCall(alarm);
        families[family.id()][bucket * KINDS + storage.ordinal()] = metered;
        byFamily = families;
        if (storage == Storage.HEAP && metered.kernel instanceof Reduction) {
            var flat = Arrays.copyOf(onArrays, Math.max(onArrays.length, (family.id() + 1) * VECTOR_BUCKETS));
            flat[family.id() * VECTOR_BUCKETS + bucket] = metered;
            onArrays = flat;
        }
        for (BoundSite site : sites.values()) {
            if (site.family == family && storage == Storage.HEAP && bucket == Sizing.vectorBucket(site.length)) {
                site.follow(metered);
            }
        }
        if (bucket == 0 && storage == Storage.HEAP) {
            updateInlining(family, metered.kernel);
        }
    }

    /** Forgets a family that can no longer be called. The lock must be held. */
    public void remove(Family<?> family) {
        if (family.id() < byFamily.length) {
            byFamily[family.id()] = null;
        }
    }

    /** Lets callers inline the shortest dot products, unless calls are traced: an inlined call bypasses this table. */
    private void updateInlining(Family<?> family, Object kernel) {
        // The element is tested first, because naming FamiliesF64 would load every f64 family in a program that uses
        // only f32.
        if (family.element() == Element.F32 && family == FamiliesF32.DOT) {
            inlinesDotF32 = tracePeriod == 0 && kernel instanceof ShortDotF32;
        }
        if (family.element() == Element.F64 && family == FamiliesF64.DOT) {
            inlinesDotF64 = tracePeriod == 0 && kernel instanceof ShortDotF64;
        }
    }

    /** Has an action run before the next call in each bucket, even one that is new; or stops that if it is null. */
    public void beforeNextCall(@Nullable Runnable action) {
        lock.lock();
        try {
            if (action != alarm) {
                alarm = action;
                publishAgain();
            }
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void trace(int period) {
        lock.lock();
        try {
            if (period != tracePeriod) {
                tracePeriod = period;
                publishAgain();
            }
        } finally {
            lock.unlock();
        }
    }

    private void publishAgain() {
        for (var slots : byFamily) {
            for (int slot = 0; slots != null && slot < slots.length; slot++) {
                MeteredKernel<?> metered = slots[slot];
                if (metered != null) {
                    publish(slot / KINDS, metered);
                }
            }
        }
    }
}
