package dev.himada.internal.check;

import dev.himada.api.Storage;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import java.lang.foreign.MemorySegment;
import java.util.function.DoubleUnaryOperator;

/** A vector or matrix in scratch memory, with an image of what it holds before a call. A vector is one row. */
public final class Operand {
    private final String name;
    private final Element element;
    private final Layout layout;
    private final Memory memory;
    private final Object base;
    /** An array that repeats to fill the memory. Only large timing operands are longer than their image. */
    private final Memory image;

    private final Object imageArray;
    private final long period;
    private boolean written;

    Operand(String name, Element element, Layout layout, Memory memory, Storage storage, Memory image) {
        this.name = name;
        this.element = element;
        this.layout = layout;
        this.memory = memory;
        this.base = memory.base(storage);
        this.image = image;
        this.imageArray = image.base(Storage.HEAP);
        this.period = image.segment.byteSize() / element.bytes();
        reset();
    }

    /** Returns what a kernel takes for this operand. */
    public Object base() {
        return base;
    }

    /** Returns the memory, for a contract that takes it on every kind of storage. */
    public Memory memory() {
        return memory;
    }

    public long offset() {
        return layout.before();
    }

    public long rows() {
        return layout.rows();
    }

    public long cols() {
        return layout.cols();
    }

    public long rowStride() {
        return layout.rowStride();
    }

    public long colStride() {
        return layout.colStride();
    }

    /** Lets kernels write the elements, but still not the padding, and returns this. */
    public Operand writable() {
        written = true;
        return this;
    }

    /** Returns an element as it was before the call. */
    public double initial(long row, long col) {
        long index = layout.index(row, col);
        return element.get(imageArray, index < period ? index : index % period);
    }

    /** Returns after how many columns a row repeats itself or ends. A reference need read no further. */
    public long distinctCols() {
        return Math.min(cols(), period);
    }

    /** Returns how many columns of a row are repeats of {@code col}, itself included. */
    public long repeats(long col) {
        return cols() <= period ? 1 : Math.ceilDiv(cols() - col, period);
    }

    /** Changes what an element holds before each call. Timing operands repeat, so they cannot be changed singly. */
    public void set(long row, long col, double value) {
        element.set(imageArray, layout.index(row, col), value);
        element.set(base, layout.index(row, col), value);
    }

    /** Changes what every element holds before each call. */
    public void replaceAll(DoubleUnaryOperator change) {
        for (long line = 0; line < layout.lines(); line++) {
            long start = layout.before() + line * layout.pitch();
            for (long i = start; i < Math.min(period, start + layout.width()); i++) {
                element.set(imageArray, i, change.applyAsDouble(element.get(imageArray, i)));
            }
        }
        reset();
    }

    /** Returns an element as it is now. */
    public double current(long row, long col) {
        return element.get(base, layout.index(row, col));
    }

    String describe(long row, long col) {
        return name + (rows() == 1 ? "" : "[" + row + "]") + "[" + col + "]";
    }

    void reset() {
        long size = memory.segment.byteSize();
        long step = image.segment.byteSize();
        for (long at = 0; at < size; at += step) {
            MemorySegment.copy(image.segment, 0, memory.segment, at, Math.min(step, size - at));
        }
    }

    /** Checks that every bit that a kernel may not write is as it was. */
    void checkIntact() throws MismatchException {
        long from = 0;
        if (written && layout.lines() > 0) {
            checkIntact(0, layout.before());
            for (long line = 1; line < layout.lines() && layout.gap() > 0; line++) {
                long start = layout.before() + line * layout.pitch();
                checkIntact(start - layout.gap(), start);
            }
            from = layout.length() - layout.after();
        }
        checkIntact(from, layout.length());
    }

    private void checkIntact(long from, long to) throws MismatchException {
        int bytes = element.bytes();
        long at = from;
        while (at < to) {
            long phase = at % period;
            long count = Math.min(to - at, period - phase);
            long differs = MemorySegment.mismatch(
                    memory.segment,
                    at * bytes,
                    (at + count) * bytes,
                    image.segment,
                    phase * bytes,
                    (phase + count) * bytes);
            if (differs >= 0) {
                long index = differs / bytes;
                throw new MismatchException(name + " was overwritten at offset " + (at + index - offset())
                        + ": expected " + element.get(imageArray, phase + index)
                        + " but got " + element.get(base, at + index));
            }
            at += count;
        }
    }
}
