package dev.himada.ops.base;

import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.Traits;
import dev.himada.internal.Variant;
import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.Workers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The microkernels of one instruction set of a CPU back end. They are inner loops: each family wraps them in drivers that
 * cut up long calls, block for the caches and use threads. A set supplies any microkernels that it likes, each for an
 * operation and the types of its operands, and gets variants of just the families that those suffice for.
 *
 * <p>A microkernel is given from 0 to {@link #PIECE} elements, so that native code returns before it holds up a safepoint.
 *
 * <p>An exact set gives the bits of deterministic mode, and has none of the optional fused kernels. It fuses no
 * multiply-add, and follows {@code FormulasF32} step by step. A sum is cut into blocks of 4,096 terms. Term i of a block
 * goes to lane i mod L, where L lanes span 256 bytes and each starts at +0. The lanes are folded by halving (lane j += lane
 * j + half), and the blocks' sums are added in order, starting from +0.
 */
public abstract class IsaKernels {
    /** The most elements in one call of a microkernel. It is part of the deterministic order of operations. */
    public static final int PIECE = 32_768;

    private final String name;
    private final Traits traits;

    /** Names the set, as in {@code native-avx2}. */
    protected IsaKernels(String name, Traits traits) {
        this.name = name;
        this.traits = traits;
    }

    public final String name() {
        return name;
    }

    public final Traits traits() {
        return traits;
    }

    /**
     * Returns whether the set has a microkernel that this processor can run. This loads no kernel.
     *
     * @param first the type of the first operand and of the result
     * @param second the type of the other operand, or the first again if there is none
     */
    public abstract boolean has(KernelOperation<?> operation, Element first, Element second);

    /**
     * Returns a microkernel that the set {@linkplain #has has}, perhaps as a new object. Its operands are arrays for {@link
     * Storage#HEAP}, native segments for {@link Storage#OFF_HEAP}, and any mixture for the other kinds.
     */
    public abstract Object load(KernelOperation<?> operation, Element first, Element second, Storage storage);

    /** Returns the {@linkplain Traits#speedup speed-up} of a microkernel on narrow numbers, if it is too great to need a race. */
    public int speedup(KernelOperation<?> operation) {
        return 1;
    }

    /** Asks the operating system for whatever the microkernels need of it, and returns whether it agrees. */
    public boolean permitted() {
        return true;
    }

    /** Returns the size of one core's second-level cache, or a typical size if it is not known. */
    public int cacheBytes() {
        return 1 << 20;
    }

    /** Returns this set's microkernels for operands far beyond the caches, if it has any. */
    public @Nullable IsaKernels streaming() {
        return null;
    }

    /** Returns, best first, this set with each optional feature of the processor. Each has only the microkernels that use its feature. */
    public List<IsaKernels> extensions() {
        return List.of();
    }

    /** Returns the extensions that have a microkernel on f32, or if none has, this set if it does. */
    public final List<IsaKernels> bestWith(KernelOperation<?> operation) {
        List<IsaKernels> able = new ArrayList<>();
        for (IsaKernels extension : extensions()) {
            if (extension.has(operation, Element.F32, Element.F32)) {
                able.add(extension);
            }
        }
        return able.isEmpty() && has(operation, Element.F32, Element.F32) ? List.of(this) : able;
    }

    /**
     * Returns a family's variants for a back end's sets. Threads and special forms pay only on large calls, which narrow
     * registers do not win. So of the sets that can run the family, only the widest ones get them, and the widest exact ones.
     */
    public static <K> List<Variant<K>> variants(List<? extends IsaKernels> sets, Family<K> family, Workers workers) {
        if (!(family instanceof BuiltInFamily<K> builtIn)) {
            return List.of();
        }
        List<IsaKernels> able = new ArrayList<>();
        for (IsaKernels set : sets) {
            if (builtIn.runsOn(new VariantFactory(set, family.element(), Workers.NONE, false))) {
                able.add(set);
            }
        }
        List<Variant<K>> variants = new ArrayList<>();
        for (IsaKernels set : able) {
            boolean widest = true;
            for (IsaKernels other : able) {
                widest &= other.traits.exact() != set.traits.exact()
                        || other.traits.vectorBits() <= set.traits.vectorBits();
            }
            variants.addAll(builtIn.variants(
                    new VariantFactory(set, family.element(), widest ? workers : Workers.NONE, widest)));
        }
        return variants;
    }
}
