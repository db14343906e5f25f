package dev.himada.cli.tensor;

import dev.himada.tools.terminal.Text;
import dev.himada.tools.workload.ElementType;
import java.nio.ByteBuffer;
import java.util.List;

/** Numbers of one type in row-major order, whatever file they came from. A scalar has no sides. */
public abstract sealed class Tensor permits TensorF32, TensorF64, ByteTensor, IndexTensor, HitTensor {
    /** The longest array that every JVM can allocate. */
    public static final int MAX_SIZE = Integer.MAX_VALUE - 8;

    private final List<Integer> shape;
    private final int size;

    Tensor(List<Integer> shape) {
        if (!fits(shape)) {
            throw new IllegalArgumentException(Text.shape(shape) + " is more than " + MAX_SIZE + " elements");
        }
        this.shape = List.copyOf(shape);
        this.size = (int) elements(shape);
    }

    /** Returns whether a tensor can have this shape. */
    public static boolean fits(List<Integer> shape) {
        return elements(shape) <= MAX_SIZE;
    }

    /** Returns the product of the sides, or some number above {@link #MAX_SIZE} if it is above that. */
    static long elements(List<Integer> shape) {
        long product = 1;
        for (int side : shape) {
            product = Math.min(product * side, MAX_SIZE + 1L);
        }
        return product;
    }

    public final List<Integer> shape() {
        return shape;
    }

    /** Returns the number of elements. */
    public final int size() {
        return size;
    }

    /** Returns the length of the last side, which is a row. */
    public final int cols() {
        return shape.isEmpty() ? 1 : shape.getLast();
    }

    /** Returns the number of rows that hold elements. */
    public final int rows() {
        return size == 0 ? 0 : size / cols();
    }

    public abstract ElementType type();

    /** Returns an element. */
    public abstract double get(int index);

    /**
     * Returns an element as text that reads back exactly. An f32 gets the digits of the equal f64, because the
     * shortest digits that identify it can hide its value: 11581.0625 would read 11581.062.
     */
    public String text(int index) {
        return Double.toString(get(index));
    }

    /** Appends an element to a buffer. */
    abstract void encode(int index, ByteBuffer to);

    /** Returns the type and the shape, such as {@code f32 597x64}. */
    @Override
    public final String toString() {
        return type().label() + " " + Text.shape(shape);
    }
}
