package dev.himada.workloads;

import ai.onnx.proto.OnnxMl;
import dev.himada.api.FloatMatrix;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A tensor of an ONNX case. Its doubles and integers are small, and are held as floats. */
@SuppressWarnings("ArrayRecordComponent")
record OnnxTensorData(int[] dims, float[] values, boolean real) {
    static OnnxTensorData read(Path file) throws IOException {
        OnnxMl.TensorProto tensor = OnnxMl.TensorProto.parseFrom(Files.readAllBytes(file));
        int[] dims = tensor.getDimsList().stream().mapToInt(Long::intValue).toArray();
        ByteBuffer raw = tensor.getRawData().asReadOnlyByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        var type = OnnxMl.TensorProto.DataType.forNumber(tensor.getDataType());
        float[] values = new float[IntStream.of(dims).reduce(1, (a, b) -> a * b)];
        for (int i = 0; i < values.length; i++) {
            values[i] = switch (type) {
                case FLOAT -> raw.getFloat();
                case DOUBLE -> (float) raw.getDouble();
                case INT32 -> (float) raw.getInt();
                case INT64 -> (float) raw.getLong();
                default -> Float.NaN;
            };
        }
        return new OnnxTensorData(
                dims, values, type == OnnxMl.TensorProto.DataType.FLOAT || type == OnnxMl.TensorProto.DataType.DOUBLE);
    }

    /** Returns the product of the sides from one axis up to another. */
    int size(int from, int to) {
        return Arrays.stream(dims, from, to).reduce(1, (a, b) -> a * b);
    }

    FloatMatrix matrix() {
        return FloatMatrix.of(values, dims[0], dims[1]);
    }
}
