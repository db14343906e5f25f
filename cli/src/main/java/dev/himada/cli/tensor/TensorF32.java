// Twins: f64
package dev.himada.cli.tensor;

import dev.himada.tools.workload.ElementType;
import java.nio.ByteBuffer;
import java.util.List;

/** A tensor of {@code float} values. */
public final class TensorF32 extends Tensor {
    private final float[] data;

    /** Makes a tensor of zeros. */
    public TensorF32(List<Integer> shape) {
        super(shape);
        data = new float[size()];
    }

    public static TensorF32 scalar(float value) {
        TensorF32 scalar = new TensorF32(List.of());
        scalar.data[0] = value;
        return scalar;
    }

    /** Returns the tensor itself if it has this type, and otherwise a converted copy. */
    public static TensorF32 from(Tensor tensor) {
        if (tensor instanceof TensorF32 same) {
            return same;
        }
        TensorF32 copy = new TensorF32(tensor.shape());
        for (int i = 0; i < copy.data.length; i++) {
            copy.data[i] = (float) tensor.get(i);
        }
        return copy;
    }

    /** Returns the elements themselves, not a copy. */
    public float[] data() {
        return data;
    }

    @Override
    public ElementType type() {
        return ElementType.F32;
    }

    @Override
    public double get(int index) {
        return data[index];
    }

    @Override
    void encode(int index, ByteBuffer to) {
        to.putFloat(data[index]);
    }
}
