package dev.himada.cli.tensor;

import dev.himada.tools.workload.ElementType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** A tensor of row ids, positions or exact sums: i32 or i64. */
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

    @Override
    public ElementType type() {
        return type;
    }

    @Override
    public double get(int index) {
        return (double) data[index];
    }

    @Override
    public String text(int index) {
        return Long.toString(data[index]);
    }

    @Override
    void decode(int index, ByteBuffer from) {
        data[index] = type == ElementType.I32 ? from.getInt() : from.getLong();
    }

    @Override
    void encode(int index, ByteBuffer to) {
        if (type == ElementType.I32) {
            to.putInt((int) data[index]);
        } else {
            to.putLong(data[index]);
        }
    }
}
