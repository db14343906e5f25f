package dev.himada.cli.tensor;

import java.nio.ByteBuffer;
import java.util.List;

/** A tensor of indexes. */
public final class TensorI64 extends Tensor {
    private final long[] data;

    TensorI64(List<Integer> shape) {
        super(shape);
        data = new long[size()];
    }

    public static TensorI64 scalar(long value) {
        TensorI64 scalar = new TensorI64(List.of());
        scalar.data[0] = value;
        return scalar;
    }

    @Override
    public ElementType type() {
        return ElementType.I64;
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
        data[index] = from.getLong();
    }

    @Override
    void encode(int index, ByteBuffer to) {
        to.putLong(data[index]);
    }
}
