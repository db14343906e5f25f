package dev.himada.custom;

import dev.himada.CustomFamily;
import dev.himada.internal.Variant;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.check.Trial;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All the user's code in a family of their own. The engine reaches it only weakly, through the {@link CustomDescriptor}. */
public final class CustomCode<K, R> {
    public final CustomDescriptor family;

    private final CustomFamily.Sampler<K, R> sampler;
    private final BiPredicate<? super R, ? super R> check;
    private final List<K> kernels;

    public CustomCode(String name, CustomFamily.Sampler<K, R> sampler, BiPredicate<? super R, ? super R> check) {
        this(
                CustomVariant.checkName("family", name),
                Objects.requireNonNull(sampler, "sampler"),
                Objects.requireNonNull(check, "check"),
                List.of(),
                List.of());
    }

    private CustomCode(
            String name,
            CustomFamily.Sampler<K, R> sampler,
            BiPredicate<? super R, ? super R> check,
            List<K> kernels,
            List<Variant<Integer>> variants) {
        this.sampler = sampler;
        this.check = check;
        this.kernels = kernels;
        this.family = new CustomDescriptor(name, variants, this);
    }

    public CustomCode<K, R> with(String variant, int threads, int vectorBits, K kernel) {
        Objects.requireNonNull(kernel, "kernel");
        if (family.variants().stream().anyMatch(other -> other.name().equals(variant))) {
            throw new IllegalArgumentException(family + " already has a variant " + variant);
        }
        Integer index = kernels.size();
        List<Variant<Integer>> variants = new ArrayList<>(family.variants());
        variants.add(new Variant<>(
                CustomVariant.checkName("variant", variant),
                CustomVariant.traits(threads, vectorBits, kernels.isEmpty()),
                storage -> index));
        List<K> more = new ArrayList<>(kernels);
        more.add(kernel);
        return new CustomCode<>(family.name(), sampler, check, List.copyOf(more), List.copyOf(variants));
    }

    public K kernel(int index) {
        return kernels.get(index);
    }

    /** Returns a class of the application that defined the family. */
    public Class<?> definer() {
        return sampler.getClass();
    }

    Trial<Integer> trial(int size, long seed) {
        return new SampleTrial(size, seed);
    }

    private final class SampleTrial implements Trial<Integer> {
        private final int size;
        private final long seed;
        private @Nullable Function<K, R> timed;

        /** Kept so that the JIT cannot drop a call as unused. */
        @SuppressWarnings("unused")
        private @Nullable R result;

        SampleTrial(int size, long seed) {
            this.size = size;
            this.seed = seed;
        }

        private Function<K, R> sample() {
            return sampler.sample(size, new SplittableRandom(seed));
        }

        @Override
        public void run(Integer index) {
            if (timed == null) {
                timed = sample();
            }
            result = timed.apply(kernel(index));
        }

        /** The reference and the variant each get inputs of their own, since a call may write to them. */
        @Override
        public long check(Integer index) throws MismatchException {
            R expected = sample().apply(kernel(0));
            R actual = sample().apply(kernel(index));
            if (!check.test(expected, actual)) {
                throw new MismatchException("it gave " + brief(actual) + " where "
                        + family.variants().getFirst().name() + " gave " + brief(expected));
            }
            return 0;
        }

        private static String brief(@Nullable Object value) {
            String text = Arrays.deepToString(new Object[] {value});
            return text.length() > 100 ? text.substring(1, 100) + "..." : text.substring(1, text.length() - 1);
        }
    }
}
