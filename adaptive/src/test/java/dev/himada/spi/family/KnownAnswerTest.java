package dev.himada.spi.family;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.TestBackend;
import dev.himada.api.Storage;
import dev.himada.kernels.scalar.ScalarBackend;
import dev.himada.spi.Family;
import dev.himada.spi.Workers;
import dev.himada.spi.check.Conformance;
import dev.himada.spi.check.Depth;
import dev.himada.spi.check.MismatchException;
import dev.himada.spi.kernel.Reduction;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class KnownAnswerTest {
    private static <K> String line(Family<K> family) {
        K kernel = new ScalarBackend()
                .variants(family, Workers.NONE).stream()
                        .filter(variant -> variant.traits().exact())
                        .findFirst()
                        .orElseThrow()
                        .kernels()
                        .apply(Storage.HEAP);
        try {
            Conformance.verify(family, kernel, Storage.HEAP, Depth.QUICK);
        } catch (MismatchException e) {
            throw new AssertionError(e);
        }
        return family + "="
                + KnownAnswer.of((LayeredFamily<K>) family, kernel, Storage.HEAP)
                        .checksum();
    }

    @Test
    void theStoredAnswersAreThoseOfKernelsThatMatchTheReference() throws IOException {
        List<String> lines = Families.all().stream().map(KnownAnswerTest::line).toList();
        Path made = Files.write(Path.of("target", KnownAnswer.FILE), lines);

        try (InputStream in = KnownAnswer.class.getResourceAsStream(KnownAnswer.FILE)) {
            assertThat(new String(in.readAllBytes(), StandardCharsets.UTF_8).lines())
                    .as("for a new family, copy adaptive/%s to the resources of dispatch-api", made)
                    .containsExactlyElementsOf(lines);
        }
    }

    @Test
    void aDroppedTailAndADifferentLastBitAreCaught() throws MismatchException {
        Reduction<Object> dot = TestBackend.scalar(FamiliesF32.DOT);
        Reduction<Object> dropping = (a, i, b, j, n) -> dot.reduce(a, i, b, j, n < 16 ? n : n - 1);
        Reduction<Object> rounding = (a, i, b, j, n) -> Math.nextUp((float) dot.reduce(a, i, b, j, n));

        assertThatThrownBy(() -> FamiliesF32.DOT.checkKnownAnswer(dropping, Storage.HEAP, false))
                .hasMessageContaining("known answers");
        FamiliesF32.DOT.checkKnownAnswer(rounding, Storage.HEAP, false);
        assertThatThrownBy(() -> FamiliesF32.DOT.checkKnownAnswer(rounding, Storage.HEAP, true))
                .hasMessageContaining("bits differ");
    }
}
