package dev.himada.examples;

import static dev.himada.examples.ExamplesTest.printedBy;
import static dev.himada.examples.ExamplesTest.scalarEngine;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Storage;
import dev.himada.internal.memory.NativeCopies;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final String IMPORT = "(?m)^(import .*;)$";

    @TempDir
    Path home;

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
    void everyJavaBlockIsPartOfACompiledFileAndEachPageStartsWithItsImports() throws IOException {
        // A quoted file in the package of a public class needs no import for it, but a reader does.
        String publicClasses = matches("(?m)^(\\w+\\.\\w+):", Files.readString(ROOT.resolve("checks/api/java.txt")))
                .map(type -> "import dev.himada." + type + ";\n")
                .collect(Collectors.joining());
        Map<String, String> sourceBySqueezed = new LinkedHashMap<>();
        read(".java", "examples/src/main", "integrations/spark/src", "integrations/samples")
                .values()
                .forEach(source -> sourceBySqueezed.put(squeezed(source), source));
        int quoted = 0;
        for (var page : read(".md", "README.md", "docs").entrySet()) {
            List<String> blocks =
                    matches("(?s)```java\n(.*?)```", page.getValue()).toList();
            Set<String> needed = new TreeSet<>();
            for (String block : blocks) {
                assertThat(block).as("a Java block of %s", page.getKey()).isNotBlank();
                String code = block.replaceAll(IMPORT, "");
                String wanted = squeezed(code);
                String source = sourceBySqueezed.keySet().stream()
                        .filter(candidate -> candidate.contains(wanted))
                        .findFirst()
                        .map(sourceBySqueezed::get)
                        .orElseThrow(
                                () -> new AssertionError(page.getKey() + " quotes code that no file has:\n" + code));
                needed.addAll(importsUsedBy(code, publicClasses + source));
                quoted++;
            }
            assertThat(blocks.stream().limit(1).flatMap(first -> matches(IMPORT, first)))
                    .as("the imports in the first Java block of %s", page.getKey())
                    .containsExactlyInAnyOrderElementsOf(needed);
        }
        assertThat(quoted).isGreaterThan(4);
    }

    /** Returns those import lines of a file whose names a part of it uses. */
    private static List<String> importsUsedBy(String part, String source) {
        String code = part.replaceAll("\"(\\\\.|[^\"\\\\])*\"|//.*", "");
        Set<String> names = matches("(?<![.\\w])(\\w+)", code).collect(Collectors.toSet());
        return matches(IMPORT, source)
                .filter(line -> names.contains(line.substring(line.lastIndexOf('.') + 1, line.length() - 1)))
                .toList();
    }

    /** Returns the anchors that GitHub makes from the headings of a page. */
    private static Stream<String> anchors(Path page) throws IOException {
        String prose = Files.readString(page).replaceAll("(?s)```.*?```", "");
        return matches("(?m)^#+ (.*)", prose)
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'));
    }

    @Test
    void everyLinkLeadsToAFileAndAHeadingThatExist() throws IOException {
        for (var page : read(".md", "README.md", "docs", "examples/README.md").entrySet()) {
            for (String link : matches("]\\((?!http)([^)]+)", page.getValue()).toList()) {
                String[] parts = link.split("#", 2);
                Path target = parts[0].isEmpty() ? page.getKey() : page.getKey().resolveSibling(parts[0]);
                assertThat(target).as("%s in %s", link, page.getKey()).exists();
                if (parts.length == 2) {
                    assertThat(anchors(target))
                            .as("%s in %s", link, page.getKey())
                            .contains(parts[1]);
                }
            }
        }
    }

    @Test
    void theResultsInTheCommentsAreRight() {
        try (AdaptiveEngine engine = scalarEngine(home)) {
            float[] softmax = {0.27f, 0.73f, 0.27f, 0.73f};
            assertThat(Manual.layer(engine)).containsExactly(softmax, within(0.005f));
            assertThat(Manual.views(engine)).containsExactly(11, 32);
            assertThat(FormulaExamples.broadcast(engine)).containsExactly(1, 0, 300, 4.5f, 50.5f, 0.5f);
            assertThat(FormulaExamples.adam(engine, new float[] {3, 4}, new float[2], new float[2], new float[2]))
                    .isEqualTo(5);
            assertThat(Manual.growing(engine)).isEqualTo(2);
            assertThat(Manual.longSum(engine)).isEqualTo(33_554_432f);
            float[] attended = new float[6];
            Manual.attend(
                    engine,
                    FloatMatrix.of(new float[] {0, 0, 0, 0, 1, 2, 0, 0, 0, 0, 3, 4, 0, 0, 0, 0, 5, 8}, 3, 6),
                    FloatMatrix.of(attended, 3, 2));
            assertThat(attended).containsExactly(1, 2, 3, 4, 4, 6);
            assertThat(Manual.decode(engine)).containsExactly(5, 7, 5, 7);
            float[] listed = new float[1];
            assertThat(Manual.shortCalls(engine, new float[] {1, 2}, new float[] {3, 4}, new int[] {0}, listed))
                    .isEqualTo(11)
                    .isEqualTo(listed[0]);
            assertThat(Manual.largeCosine(engine)).isCloseTo(1, within(1e-6f));
        }
    }

    @Test
    void aBatchOfQueriesPrintsWhatTheManualShows() throws Throwable {
        String page = Files.readString(ROOT.resolve("docs/kernels.md"));
        try (AdaptiveEngine engine = scalarEngine(home)) {
            String printed = printedBy(() -> Manual.nearestToEach(engine));
            assertThat(printed).hasLineCount(4);
            assertThat(squeezed(page)).contains(squeezed(printed));
        }
    }

    @Test
    void theConfiguredEngineKeepsToItsPin() {
        try (AdaptiveEngine engine = Manual.configured(home)) {
            engine.tune("dot.f32", Storage.HEAP, 1000);
            assertThat(engine.selectedName("dot.f32", 1000)).startsWith("scalar");
        }
    }

    @Test
    void theSnapshotListsABucketThatWasCalled() throws Throwable {
        try (AdaptiveEngine engine = scalarEngine(home)) {
            assertThat(engine.sum(new float[100])).isZero();
            String printed = printedBy(() -> Manual.choices(engine));
            assertThat(printed).containsPattern("sum.f32 \\d+ runs scalar");
        }
    }

    @Test
    void theFirstCallMultipliesAndGivesAReason() throws Throwable {
        float[] ones = new float[512 * 512];
        float[] product = new float[ones.length];
        Arrays.fill(ones, 1);
        String printed = printedBy(() -> Manual.firstCall(ones, ones, product));
        assertThat(printed).isNotBlank();
        assertThat(product).startsWith(512f).endsWith(512f);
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
                    engine, NativeCopies.of(arena, new float[] {1, 0, 0, 1}), 2, new float[] {0, 5}, ids, new float[1]);
            assertThat(ids).containsExactly(1);
        }
    }

    @Test
    void narrowNumbersFindTheRowAndMultiply() {
        FloatMatrix rows = FloatMatrix.of(new float[] {4, 3, 0, 2}, 2, 2);
        Floats query = Floats.of(new float[] {0, 5});
        int[] ids = new int[2];
        float[] product = new float[2];
        try (AdaptiveEngine engine = scalarEngine(home)) {
            assertThat(Manual.prefiltered(engine, rows, query, ids, new float[2]))
                    .isEqualTo(2);
            assertThat(ids).containsExactly(1, 0);
            Manual.rescored(engine, rows, Floats.of(new float[] {5, 0}), ids, new float[2]);
            assertThat(ids).containsExactly(0, 1);
            Manual.narrowWeights(engine, FloatMatrix.of(new float[] {1, 1}, 1, 2), rows, FloatMatrix.of(product, 1, 2));
        }
        assertThat(product).containsExactly(new float[] {4, 5}, within(0.05f));
    }
}
