package dev.himada.workloads;

import ai.onnx.proto.OnnxMl;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The weights of an ONNX model, by name. */
final class OnnxWeights {
    private final Map<String, OnnxMl.TensorProto> tensors = new HashMap<>();

    OnnxWeights(InputStream model) throws IOException {
        OnnxMl.GraphProto graph = OnnxMl.ModelProto.parseFrom(model).getGraph();
        graph.getInitializerList().forEach(tensor -> tensors.put(tensor.getName(), tensor));
        // The exporter has numbered the matrices of products, so they are found through the names of the results.
        for (OnnxMl.NodeProto node : graph.getNodeList()) {
            OnnxMl.TensorProto matrix = node.getOpType().equals("MatMul") ? tensors.get(node.getInput(1)) : null;
            if (matrix != null) {
                tensors.put(
                        node.getOutput(0)
                                .substring(1)
                                .replace("/MatMul_output_0", ".weight")
                                .replace('/', '.'),
                        matrix);
            }
        }
    }

    Floats vector(String name) {
        FloatBuffer raw = tensor(name)
                .getRawData()
                .asReadOnlyByteBuffer()
                .order(ByteOrder.LITTLE_ENDIAN)
                .asFloatBuffer();
        float[] values = new float[raw.remaining()];
        raw.get(values);
        return Floats.of(values);
    }

    FloatMatrix matrix(String name) {
        return FloatMatrix.of(
                vector(name), (int) tensor(name).getDims(0), (int) tensor(name).getDims(1));
    }

    private OnnxMl.TensorProto tensor(String name) {
        return Objects.requireNonNull(tensors.get(name), name);
    }
}
