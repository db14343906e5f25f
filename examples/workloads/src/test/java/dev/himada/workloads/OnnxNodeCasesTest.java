package dev.himada.workloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import ai.onnx.proto.OnnxMl;
import dev.himada.AdaptiveEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs ONNX's published cases of the operators that Himada has too, from Debian's libonnx-testdata. */
class OnnxNodeCasesTest {
    private static final Path CASES =
            Path.of(System.getProperty("onnx.cases", "/usr/share/libonnx-testdata/data/node"));

    /** The cases of ONNX 1.12 that apply. Fewer would mean that some are being skipped. */
    private static final int LEAST_CASES = 141;

    @Test
    void everySharedCasePasses(@TempDir Path home) throws IOException {
        assumeTrue(
                Files.isDirectory(CASES) || System.getenv("CI_REQUIRE_ONNX") != null,
                "libonnx-testdata is not installed");
        int passed = 0;
        try (AdaptiveEngine engine = AdaptiveEngine.builder().home(home).start();
                Stream<Path> folders = Files.list(CASES)) {
            for (Path folder : folders.sorted().toList()) {
                OnnxMl.GraphProto graph = OnnxMl.ModelProto.parseFrom(Files.readAllBytes(folder.resolve("model.onnx")))
                        .getGraph();
                if (graph.getNodeCount() == 1
                        && OnnxOperators.SHARED.contains(graph.getNode(0).getOpType())) {
                    passed += run(engine, folder, graph) ? 1 : 0;
                }
            }
        }
        assertThat(passed).isGreaterThanOrEqualTo(LEAST_CASES);
    }

    /** Returns whether Himada has the case's types and options. */
    private static boolean run(AdaptiveEngine engine, Path folder, OnnxMl.GraphProto graph) throws IOException {
        Map<String, OnnxTensorData> inputs = new HashMap<>();
        for (int i = 0; i < graph.getInputCount(); i++) {
            inputs.put(
                    graph.getInput(i).getName(),
                    OnnxTensorData.read(folder.resolve("test_data_set_0/input_" + i + ".pb")));
        }
        OnnxMl.NodeProto node = graph.getNode(0);
        List<OnnxTensorData> operands =
                node.getInputList().stream().map(inputs::get).toList();
        if (!operands.getFirst().real()) {
            return false;
        }
        float[] actual = new OnnxOperators(engine, node, operands).run();
        if (actual == null) {
            return false;
        }
        float[] expected = OnnxTensorData.read(folder.resolve("test_data_set_0/output_0.pb"))
                .values();
        assertThat(actual).as("%s", folder.getFileName()).hasSameSizeAs(expected);
        for (int i = 0; i < expected.length; i++) {
            // ONNX's own runner allows 1e-3 of the value, plus 1e-7.
            assertThat(actual[i])
                    .as("%s, element %d", folder.getFileName(), i)
                    .isCloseTo(expected[i], within(1e-7f + 1e-3f * Math.abs(expected[i])));
        }
        return true;
    }
}
