package dev.himada.internal;

import dev.himada.api.Storage;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.Element;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * The one description of an operation on a type, such as {@code dot.f32}. The tuner, the tests, the benchmarks and the
 * command line all work from it, and so know nothing of types or back ends.
 *
 * @param <K> the contract that the family's kernels implement
 */
public abstract class Family<K> {
    private static final AtomicInteger IDS = new AtomicInteger();

    private final int id = IDS.getAndIncrement();
    private final String name;
    private final Element element;
    private final Sizing sizing;

    protected Family(String name, Element element, Sizing sizing) {
        this.name = name;
        this.element = element;
        this.sizing = sizing;
    }

    /** Returns a small number that no other family in this JVM has, for indexing tables. */
    public final int id() {
        return id;
    }

    public final String name() {
        return name;
    }

    /** Returns the name of the built-in family that has the same kernels, and whose pin holds unless this one has its own. */
    public String builtInName() {
        return name;
    }

    public final Element element() {
        return element;
    }

    public final Sizing sizing() {
        return sizing;
    }

    /** Returns the arithmetic operations in one call. */
    public abstract double flops(Shape shape);

    /** Returns what those cost in additions, which is more if some are such as exponentials. */
    public double additions(Shape shape) {
        return flops(shape);
    }

    /** Returns whether the JIT turns its plain loop into vector code, so that a kernel on one thread gains little. */
    public boolean vectorisedByJit() {
        return false;
    }

    /** Returns the bytes that one call must read and write, which is also the size of its operands. */
    public abstract double bytes(Shape shape);

    /** Makes the operands of one call from {@code scratch}, filled as its pattern says. */
    public abstract Trial<K> trial(Shape shape, Scratch scratch);

    /** Returns the shapes at which a kernel is most likely to be wrong: tails, and the edges of tiles and blocks. */
    public abstract List<Shape> edgeShapes(Depth depth);

    /**
     * Calls one of Himada's own kernels on a few fixed inputs, and compares the results with stored ones. This takes
     * about a millisecond in a new JVM, and shows that the build runs properly on this machine.
     *
     * @param exact whether the very bits must agree
     */
    public abstract void checkKnownAnswer(K kernel, Storage storage, boolean exact) throws MismatchException;

    /**
     * Wraps a GPU's kernel so that the CPU finishes whatever the device does not. Every family with a GPU kernel has this.
     *
     * @param cpu takes note of a failure, and returns the CPU's kernel
     */
    public K withFallback(K gpu, Function<DeviceFailure, K> cpu) {
        throw new UnsupportedOperationException(this + " has no kernel for a GPU");
    }

    /** Returns the shape at which kernels are warmed, given a small one. It is larger if so small a call would skip some of their code. */
    public Shape warmingShape(Shape small) {
        return small;
    }

    /** Returns whether calls allocate small objects or scratch arrays even once they are compiled. */
    public boolean allocates() {
        return false;
    }

    /** Returns a kernel with the same results as {@code kernel}, and less overhead, up to {@code maxWork}. */
    public K shortcut(K kernel, long maxWork) {
        return kernel;
    }

    @Override
    public final String toString() {
        return name;
    }
}
