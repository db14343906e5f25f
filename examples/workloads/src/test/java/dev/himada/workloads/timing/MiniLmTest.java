package dev.himada.workloads.timing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Encoding;
import dev.himada.api.FloatMatrix;
import dev.himada.workloads.Europarl;
import dev.himada.workloads.MiniLm;
import dev.himada.workloads.Wordpieces;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MiniLmTest {
    @Test
    void embeddingsAreThoseOfOnnxRuntime(@TempDir Path home) throws Exception {
        Wordpieces wordpieces = new Wordpieces();
        assertThat(wordpieces.of("Hello, world!")).containsExactly(101, 7592, 1010, 2088, 999, 102);
        List<int[]> sentences =
                Europarl.sentences(24).stream().map(wordpieces::of).toList();
        FloatMatrix ours = FloatMatrix.of(new float[24 * MiniLm.WIDTH], 24, MiniLm.WIDTH);
        FloatMatrix theirs = FloatMatrix.of(new float[24 * MiniLm.WIDTH], 24, MiniLm.WIDTH);
        try (AdaptiveEngine engine = AdaptiveEngine.builder().home(home).start()) {
            new MiniLm(engine).embed(sentences, ours);
            new OnnxRuntimeEncoder(1, false).embed(sentences, theirs);

            for (int i = 0; i < sentences.size(); i++) {
                assertThat(engine.cosine(ours.row(i), theirs.row(i))).isGreaterThan(0.99999f);
            }
            new MiniLm(engine, Encoding.INT8).embed(sentences, ours);
            for (int i = 0; i < sentences.size(); i++) {
                assertThat(engine.cosine(ours.row(i), theirs.row(i))).isGreaterThan(0.995f);
            }
        }
    }
}
