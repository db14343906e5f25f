package dev.himada.ops.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.TestBackend;
import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.conformance.Conformance;
import dev.himada.internal.parallel.Workers;
import dev.himada.kernels.scalar.ScalarBackend;
import dev.himada.ops.Families;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.reduce.Reduction;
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
                + KnownAnswer.of((BuiltInFamily<K>) family, kernel, Storage.HEAP)
                        .checksum();
    }

    @Test
    void theStoredAnswersAreThoseOfKernelsThatMatchTheReference() throws IOException {
        List<String> lines = Families.all().stream().map(KnownAnswerTest::line).toList();
        Path made = Files.write(Path.of("target", KnownAnswer.FILE), lines);

        try (InputStream in = KnownAnswer.class.getResourceAsStream(KnownAnswer.FILE)) {
            assertThat(new String(in.readAllBytes(), StandardCharsets.UTF_8).lines())
                    .as("for a new family, copy adaptive/%s to the resources of operations", made)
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
