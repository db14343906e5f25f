package dev.himada.ops.base;

import dev.himada.api.Storage;
import dev.himada.internal.Configurable;
import dev.himada.internal.Parameter;
import dev.himada.internal.Shape;
import dev.himada.internal.Variant;
import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.Workers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives a family the microkernels of one instruction set, and names the variants that the family builds from them. */
public final class VariantFactory {
    /** Builds a kernel that runs on a pool, which may have one thread. */
    public interface Driver<K> extends ConfiguredDriver<K> {
        K build(Storage storage, Workers pool);

        @Override
        default K build(Storage storage, Workers pool, Map<String, Parameter> parameters) {
            return build(storage, pool);
        }
    }

    /** Builds a kernel for the values of its parameters, which it is given by name. */
    public interface ConfiguredDriver<K> {
        K build(Storage storage, Workers pool, Map<String, Parameter> parameters);
    }

    private record Kernels<K>(IsaKernels set, ConfiguredDriver<K> driver, Workers pool, List<Parameter> parameters)
            implements Configurable<K> {
        @Override
        public @Nullable K apply(Storage storage) {
            Map<String, Parameter> byName = new HashMap<>();
            for (Parameter parameter : parameters) {
                byName.put(parameter.name(), parameter);
            }
            Parameter threads = byName.get(Parameter.THREADS);
            return set.permitted()
                    ? driver.build(storage, threads == null ? pool : pool.limitedTo(threads.number()), byName)
                    : null;
        }

        @Override
        public Configurable<K> with(List<Parameter> others) {
            return new Kernels<>(set, driver, pool, others);
        }
    }

    /** Builds a kernel from the microkernels of a set, or of one of its extensions. */
    public interface ExtendedDriver<K> {
        K build(VariantFactory source, Storage storage, Workers pool);
    }

    /** Streaming reads are expected to win from this length. */
    public static final double STREAMED_READS = 1 << 20;

    /** Below this much work, a call is over before another thread could see it. */
    public static final double SHARING_WORK = 8192;

    /** A vector shorter than this may stay in the caches, where streaming would only slow it. */
    private static final double STREAMING_LENGTH = 1 << 19;

    private final IsaKernels set;
    private final Element element;
    private final Workers workers;
    private final boolean widest;

    VariantFactory(IsaKernels set, Element element, Workers workers, boolean widest) {
        this.set = set;
        this.element = element;
        this.workers = workers;
        this.widest = widest;
    }

    public IsaKernels set() {
        return set;
    }

    /** Returns a factory for an extension or another form of this set. */
    public VariantFactory on(IsaKernels other) {
        return new VariantFactory(other, element, workers, false);
    }

    public Element element() {
        return element;
    }

    /** Returns whether no wider set can run the family, so that this one is worth racing in special forms too. */
    public boolean widest() {
        return widest;
    }

    /** Returns whether the set has a microkernel whose operands are all of the family's type. */
    public boolean has(KernelOperation<?> operation) {
        return has(operation, element);
    }

    public boolean has(KernelOperation<?> operation, Element second) {
        return set.has(operation, element, second);
    }

    public boolean hasAll(KernelOperation<?>... operations) {
        for (KernelOperation<?> operation : operations) {
            if (!has(operation)) {
                return false;
            }
        }
        return true;
    }

    public <K> K load(KernelOperation<K> operation, Storage storage) {
        return load(operation, element, storage);
    }

    @SuppressWarnings("unchecked") // An operation says what its contract is, and a storage kind what its operands are.
    public <K> K load(KernelOperation<K> operation, Element second, Storage storage) {
        return (K) set.load(operation, element, second, storage);
    }

    /** Returns a fused microkernel that the family can do without, or null if the set has none. */
    public <K> @Nullable K loadOptional(KernelOperation<K> operation, Storage storage) {
        return has(operation) ? load(operation, storage) : null;
    }

    /** Returns a fused microkernel, or if the set has none, a plain one that serves as well. */
    public <K> K loadOr(KernelOperation<K> fused, KernelOperation<K> plain, Storage storage) {
        return load(has(fused) ? fused : plain, storage);
    }

    /** Returns the plain variant, and one on several threads if this set gets threads. */
    public <K> List<Variant<K>> variants(Driver<K> driver) {
        return variants("", Variant.ALWAYS, Variant.NEVER, SHARING_WORK, driver);
    }

    /**
     * Returns the plain and the threaded variant of a special form of the kernel.
     *
     * @param form ends the name, as {@code -direct} does
     * @param suits says at which shapes the form is worth a race
     * @param favoured says at which shapes it is expected to beat the plain form
     * @param sharingWork the least work for which threads are worth a race
     * @param driver makes the kernel, once for each kind of storage that it is called on
     */
    public <K> List<Variant<K>> variants(
            String form, Predicate<Shape> suits, Predicate<Shape> favoured, double sharingWork, Driver<K> driver) {
        return variants(form, suits, favoured, sharingWork, List.of(), List.of(), driver);
    }

    /** Returns the variants of a form that has parameters, and further ones on several threads. Those also get their number. */
    public <K> List<Variant<K>> variants(
            String form,
            Predicate<Shape> suits,
            Predicate<Shape> favoured,
            double sharingWork,
            List<Parameter> parameters,
            List<Parameter> threaded,
            ConfiguredDriver<K> driver) {
        List<Variant<K>> variants = new ArrayList<>();
        variants.add(new Variant<>(
                set.name() + form,
                set.traits(),
                suits,
                favoured,
                new Kernels<>(set, driver, Workers.NONE, parameters)));
        if (workers.threads() > 1) {
            List<Parameter> all = new ArrayList<>(List.of(Parameter.threads(workers.threads())));
            all.addAll(threaded);
            all.addAll(parameters);
            variants.add(new Variant<>(
                    set.name() + form + "-mt",
                    set.traits().withThreads(workers.threads()),
                    shape -> shape.work() >= sharingWork && suits.test(shape),
                    favoured,
                    new Kernels<>(set, driver, workers, all)));
        }
        return variants;
    }

    /** Returns the plain variants, and those of each extension that has a microkernel of its own, which are expected to win. */
    public <K> List<Variant<K>> withExtensions(KernelOperation<?> operation, ExtendedDriver<K> driver) {
        List<Variant<K>> variants = variants((storage, pool) -> driver.build(this, storage, pool));
        for (IsaKernels extension : set.extensions()) {
            VariantFactory source = on(extension);
            if (source.has(operation)) {
                for (Variant<K> variant : source.<K>variants((storage, pool) -> driver.build(source, storage, pool))) {
                    variants.add(new Variant<>(
                            variant.name(),
                            variant.traits().withSpeedup(extension.speedup(operation)),
                            variant.suits(),
                            Variant.ALWAYS,
                            variant.kernels()));
                }
            }
        }
        return variants;
    }

    /** Returns a family's variants on the set's streaming microkernels, which are expected to win from a length on. */
    public <K> List<Variant<K>> streamingVariants(BuiltInFamily<K> family, double favouredLength) {
        IsaKernels streaming = widest ? set.streaming() : null;
        if (streaming == null) {
            return List.of();
        }
        VariantFactory factory = on(streaming);
        List<Variant<K>> variants = new ArrayList<>();
        for (Variant<K> variant : family.runsOn(factory) ? family.variants(factory) : List.<Variant<K>>of()) {
            variants.add(new Variant<>(
                    variant.name(),
                    variant.traits(),
                    shape -> shape.work() >= STREAMING_LENGTH,
                    shape -> shape.work() >= favouredLength,
                    variant.kernels()));
        }
        return variants;
    }
}
