package dev.himada.dispatch;

import dev.himada.backend.Backends;
import dev.himada.backend.Catalog;
import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.waiting.PollingLock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The variants of one family in one engine. The list grows as back ends open. */
final class FamilyVariants<K> {
    final Family<K> family;

    private final Backends backends;
    private final Catalog catalog;
    private final PollingLock lock = new PollingLock();
    private final List<VariantKernels<K>> variants = new CopyOnWriteArrayList<>();
    private volatile int libraries;

    FamilyVariants(Family<K> family, Backends backends, Catalog catalog) {
        this.family = family;
        this.backends = backends;
        this.catalog = catalog;
    }

    /** Returns the variants of the back ends that are open so far, scalar first. */
    List<VariantKernels<K>> all() {
        List<Backend.Library> open = backends.libraries();
        if (libraries < open.size()) {
            lock.lock();
            try {
                for (int next = libraries; next < open.size(); libraries = ++next) {
                    List<VariantKernels<K>> more = new ArrayList<>();
                    for (Catalog.Entry<K> entry : catalog.variants(family, open.get(next), next == 0)) {
                        more.add(new VariantKernels<>(family, entry));
                    }
                    variants.addAll(more);
                }
            } finally {
                lock.unlock();
            }
        }
        return variants;
    }
}
