package dev.himada.custom;

import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.memory.Element;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The descriptor of a user's family. To the engine, a kernel is only an index into the family's {@link CustomCode}, so an
 * engine that outlives an application does not keep its classes loaded. The reference is the first variant.
 */
public final class CustomDescriptor extends Family<Integer> {
    /** The inputs are opaque, so the scratch cap assumes two arrays of longs. */
    private static final int BYTES_PER_UNIT = 16;

    private final List<Variant<Integer>> variants;
    private final WeakReference<CustomCode<?, ?>> code;

    CustomDescriptor(String name, List<Variant<Integer>> variants, CustomCode<?, ?> code) {
        super(name, Element.I8, Sizing.VECTOR);
        this.variants = variants;
        this.code = new WeakReference<>(code);
    }

    public List<Variant<Integer>> variants() {
        return variants;
    }

    /** Returns the user's code, or null if it has been unloaded. */
    public @Nullable CustomCode<?, ?> code() {
        return code.get();
    }

    /** Returns whether a family is that of an application which has been unloaded. */
    public static boolean unloaded(Family<?> family) {
        return family instanceof CustomDescriptor custom && custom.code.refersTo(null);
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
    public void checkKnownAnswer(Integer kernel, Storage storage, boolean exact) {
        throw new UnsupportedOperationException(this + " has no kernels of Himada's own");
    }

    @Override
    public Trial<Integer> trial(Shape shape, Scratch scratch) {
        CustomCode<?, ?> loaded = code();
        return loaded == null
                ? new UnloadedTrial()
                : loaded.trial(Math.toIntExact(shape.n()), scratch.choose(Integer.MAX_VALUE));
    }

    /** Lets a race that is under way come to its end. Nothing can call the family any more, and its result is not saved. */
    private static final class UnloadedTrial implements Trial<Integer> {
        @Override
        public void run(Integer kernel) {}

        @Override
        public long check(Integer kernel) {
            return 0;
        }
    }
}
