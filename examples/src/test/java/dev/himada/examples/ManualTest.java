package dev.himada.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatMatrix;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualTest {
    private static final Path ROOT = Path.of("..");

    private static Map<Path, String> read(String suffix, String... places) throws IOException {
        Map<Path, String> texts = new TreeMap<>();
        for (String place : places) {
            try (Stream<Path> files = Files.walk(ROOT.resolve(place))) {
                for (Path file :
                        files.filter(path -> path.toString().endsWith(suffix)).toList()) {
                    texts.put(file, Files.readString(file));
                }
            }
        }
        return texts;
    }

    private static String squeezed(String code) {
        return code.replaceAll("\\s+", "");
    }

    private static Stream<String> matches(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1));
    }

    @Test
    void everyJavaBlockIsPartOfACompiledFile() throws IOException {
        List<String> sources = read(".java", "examples/src/main", "spark/src").values().stream()
                .map(ManualTest::squeezed)
                .toList();
        assertThat(read(".md", "README.md", "docs").values().stream()
                        .flatMap(page -> matches("(?s)```java\n(.*?)```", page)))
                .hasSizeGreaterThan(4)
                .filteredOn(block ->
                        block.isBlank() || sources.stream().noneMatch(source -> source.contains(squeezed(block))))
                .isEmpty();
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        read(".md", "README.md", "docs", "examples/README.md")
                .forEach((page, text) -> matches("]\\((?!http)([^)#]+)", text)
                        .forEach(link -> assertThat(page.resolveSibling(link)).exists()));
    }

    @Test
    void theCodeRuns() {
        FloatMatrix identity = FloatMatrix.of(new float[] {1, 0, 0, 1}, 2, 2);
        float[] result = new float[4];
        int[] ids = new int[1];
        try (AdaptiveEngine engine = AdaptiveEngine.start();
                Arena arena = Arena.ofConfined()) {
            Manual.resident(engine, FloatMatrix.of(new float[] {3, 3, 7, 7}, 2, 2), identity, result);
            assertThat(result).containsOnly(0.5f);
            Manual.batch(engine, List.of(identity), identity, List.of(FloatMatrix.of(result, 2, 2)));
            assertThat(result).containsExactly(1, 0, 0, 1);
            Manual.span(engine, new float[] {1, 2}, new float[] {3, 4}, result, 2, 1, 2);
            assertThat(result).containsExactly(3, 4, 6, 8);
            Manual.nearest(
                    engine,
                    arena.allocateFrom(ValueLayout.JAVA_FLOAT, 1, 0, 0, 1),
                    2,
                    new float[] {0, 5},
                    ids,
                    new float[1]);
            assertThat(ids).containsExactly(1);
        }
    }
}
