package dev.himada.cli.tensor;

import dev.himada.tools.workload.ElementType;
import java.nio.ByteBuffer;
import java.util.List;

/** A tensor of bytes: i8 or u8. */
public final class ByteTensor extends Tensor {
    private final ElementType type;
    private final byte[] data;

    ByteTensor(ElementType type, List<Integer> shape) {
        super(shape);
        this.type = type;
        data = new byte[size()];
    }

    /** Makes a u8 vector over an array. */
    public ByteTensor(byte[] data) {
        super(List.of(data.length));
        this.type = ElementType.U8;
        this.data = data;
    }

    /** Returns the elements themselves, not a copy. */
    public byte[] data() {
        return data;
    }

    @Override
    public ElementType type() {
        return type;
    }

    @Override
    public double get(int index) {
        return type == ElementType.U8 ? Byte.toUnsignedInt(data[index]) : data[index];
    }

    @Override
    public String text(int index) {
        return Integer.toString((int) get(index));
    }

    @Override
    void encode(int index, ByteBuffer to) {
        to.put(data[index]);
    }
}
