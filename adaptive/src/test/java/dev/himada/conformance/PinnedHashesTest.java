package dev.himada.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.conformance.SelfTest;
import dev.himada.internal.conformance.Verdict;
import dev.himada.ops.Families;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class PinnedHashesTest {
    private static final String PRINT = "conformance.printHashes";

    @Test
    void everyFamilyIsPinned() {
        for (Depth depth : Depth.values()) {
            assertThat(Families.all())
                    .allMatch(family -> PinnedHashes.of(family, depth).matches("[0-9a-f]{16}"));
        }
    }

    /** Writes the hashes anew, provided that all exact variants agree on them. */
    @Test
    @EnabledIfSystemProperty(named = PRINT, matches = ".+")
    void print() throws IOException {
        List<String> lines = new ArrayList<>(List.of("# The bits of deterministic mode. See docs/numerics.md."));
        Families.all().parallelStream()
                .flatMap(family -> Arrays.stream(Depth.values()).map(depth -> line(family, depth)))
                .forEachOrdered(lines::add);
        Files.write(Path.of(System.getProperty(PRINT)), lines);
    }

    private static String line(Family<?> family, Depth depth) {
        try (Scratch scratch = Scratch.forChecks(Storage.HEAP)) {
            List<Verdict> verdicts = Subjects.all().check(family, scratch, depth).stream()
                    .filter(result -> result.variant().traits().exact())
                    .map(SelfTest.Result::verdict)
                    .distinct()
                    .toList();
            assertThat(verdicts).as("%s", family).hasSize(1).allMatch(verdict -> verdict.failure() == null);
            return PinnedHashes.key(family, depth) + " = "
                    + PinnedHashes.text(verdicts.getFirst().hash());
        }
    }
}
