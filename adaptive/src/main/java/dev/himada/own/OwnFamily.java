package dev.himada.own;

import dev.himada.CustomFamily;
import dev.himada.api.Storage;
import dev.himada.spi.Family;
import dev.himada.spi.Shape;
import dev.himada.spi.Sizing;
import dev.himada.spi.Traits;
import dev.himada.spi.Variant;
import dev.himada.spi.check.Depth;
import dev.himada.spi.check.MismatchException;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.check.Trial;
import dev.himada.spi.memory.Element;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The descriptor of a user's family. Its reference is its first variant. */
public final class OwnFamily<K, R> extends Family<K> {
    /** The inputs are opaque, so the scratch cap assumes two arrays of longs. */
    private static final int BYTES_PER_UNIT = 16;

    private final CustomFamily.Sampler<K, R> sampler;
    private final BiPredicate<? super R, ? super R> check;
    private final List<Variant<K>> variants;

    public OwnFamily(
            String name,
            CustomFamily.Sampler<K, R> sampler,
            BiPredicate<? super R, ? super R> check,
            List<Variant<K>> variants) {
        super(OwnVariant.checkName("family", name), Element.I8, Sizing.VECTOR);
        this.sampler = Objects.requireNonNull(sampler, "sampler");
        this.check = Objects.requireNonNull(check, "check");
        this.variants = variants;
    }

    public OwnFamily<K, R> with(String variant, int threads, int vectorBits, K kernel) {
        Objects.requireNonNull(kernel, "kernel");
        if (variants.stream().anyMatch(other -> other.name().equals(variant))) {
            throw new IllegalArgumentException(name() + " already has a variant " + variant);
        }
        List<Variant<K>> more = new ArrayList<>(variants);
        more.add(new Variant<>(
                OwnVariant.checkName("variant", variant),
                OwnVariant.traits(Traits.Code.JAVA, threads, vectorBits, variants.isEmpty()),
                storage -> kernel));
        return new OwnFamily<>(name(), sampler, check, List.copyOf(more));
    }

    public List<Variant<K>> variants() {
        return variants;
    }

    @Override
    public double flops(Shape shape) {
        return shape.work();
    }

    @Override
    public double bytes(Shape shape) {
        return shape.work() * BYTES_PER_UNIT;
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return LongStream.of(1, 2, 3, 8, 17, 64, 255).mapToObj(Shape::vector).toList();
    }

    @Override
    public void checkKnownAnswer(K kernel, Storage storage, boolean exact) {
        throw new UnsupportedOperationException(this + " has no kernels of Himada's own");
    }

    @Override
    public Trial<K> trial(Shape shape, Scratch scratch) {
        return new SampleTrial(Math.toIntExact(shape.n()), scratch.choose(Integer.MAX_VALUE));
    }

    private final class SampleTrial implements Trial<K> {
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
        public void run(K kernel) {
            if (timed == null) {
                timed = sample();
            }
            result = timed.apply(kernel);
        }

        /** Each side gets inputs of its own, since a call may write to them. */
        @Override
        public long check(K kernel) throws MismatchException {
            R expected = sample().apply(
                            Objects.requireNonNull(variants.getFirst().kernels().apply(Storage.HEAP)));
            R actual = sample().apply(kernel);
            if (!check.test(expected, actual)) {
                throw new MismatchException("it gave " + brief(actual) + " where "
                        + variants.getFirst().name() + " gave " + brief(expected));
            }
            return 0;
        }

        private static String brief(@Nullable Object value) {
            String text = Arrays.deepToString(new Object[] {value});
            return text.length() > 100 ? text.substring(1, 100) + "..." : text.substring(1, text.length() - 1);
        }
    }
}
