package dev.himada.cli.tensor;

import dev.himada.tools.workload.ElementType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** A tensor of integers wider than a byte, or of truth values. Results are always i64. */
public final class IndexTensor extends Tensor {
    private final ElementType type;
    private final long[] data;

    IndexTensor(ElementType type, List<Integer> shape) {
        super(shape);
        this.type = type;
        data = new long[size()];
    }

    public static IndexTensor scalar(long value) {
        IndexTensor scalar = new IndexTensor(ElementType.I64, List.of());
        scalar.data[0] = value;
        return scalar;
    }

    public static IndexTensor of(List<Integer> shape, int[] values) {
        IndexTensor tensor = new IndexTensor(ElementType.I64, shape);
        Arrays.setAll(tensor.data, i -> values[i]);
        return tensor;
    }

    long[] data() {
        return data;
    }

    @Override
    public ElementType type() {
        return type;
    }

    @Override
    public double get(int index) {
        return isAboveLong(index) ? Double.parseDouble(text(index)) : (double) data[index];
    }

    @Override
    public String text(int index) {
        return isAboveLong(index) ? Long.toUnsignedString(data[index]) : Long.toString(data[index]);
    }

    private boolean isAboveLong(int index) {
        return type == ElementType.U64 && data[index] < 0;
    }

    /** Returns whether {@link #get} gives an element without rounding it. */
    public boolean isExact(int index) {
        long magnitude = isAboveLong(index) ? data[index] : Math.abs(data[index]);
        return Long.SIZE - Long.numberOfLeadingZeros(magnitude) - Long.numberOfTrailingZeros(magnitude)
                <= Double.PRECISION;
    }

    @Override
    void encode(int index, ByteBuffer to) {
        to.putLong(data[index]);
    }
}
