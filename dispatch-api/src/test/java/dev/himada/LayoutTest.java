package dev.himada;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the main sources of every module to the rules of docs/architecture.md. */
class LayoutTest {
    private static final Set<String> PUBLIC = Set.of(
            "dev.himada",
            "dev.himada.api",
            "dev.himada.spark",
            "dev.himada.langchain4j",
            "dev.himada.springai",
            "dev.himada.lucene",
            "dev.himada.netlib");
    private static final Pattern COMMENT = Pattern.compile("/\\*.*?\\*/|//[^\n]*", Pattern.DOTALL);
    private static final Pattern REFERENCE = Pattern.compile("(?<!\")\\b(dev\\.himada(?:\\.[a-z]\\w*)*)\\.[A-Z]");

    /** A Javadoc comment, and the name and parameters of the method below it, unless that is private. */
    private static final Pattern DOCUMENTED =
            Pattern.compile("/\\*\\*((?:[^*]++|\\*(?!/))*+)\\*/\\s++(?!private|record)[^(=;{]* (\\w+)\\(([^)]*)\\)");

    private final Map<String, List<Path>> packages = packages();

    @Test
    void internalPackagesHaveNoCycles() throws IOException {
        Map<String, Set<String>> uses = new TreeMap<>();
        for (String name : internal()) {
            uses.put(name, new TreeSet<>());
            for (Path file : packages.get(name)) {
                REFERENCE
                        .matcher(COMMENT.matcher(Files.readString(file)).replaceAll(""))
                        .results()
                        .map(found -> found.group(1))
                        .filter(used -> !used.equals(name))
                        .forEach(uses.get(name)::add);
            }
        }
        // Packages that use none of the others left, or that none of them uses, are on no cycle.
        while (uses.keySet()
                .removeIf(name -> Collections.disjoint(uses.get(name), uses.keySet())
                        || uses.values().stream().noneMatch(used -> used.contains(name)))) {}
        uses.values().forEach(used -> used.retainAll(uses.keySet()));

        assertThat(internal()).hasSizeGreaterThan(40);
        assertThat(uses).as("the packages on cycles, and what each uses").isEmpty();
    }

    @Test
    void noInternalPackageHasMoreThanTwentyFiles() {
        assertThat(internal())
                .filteredOn(name -> packages.get(name).size() > 20)
                .isEmpty();
    }

    @Test
    void everyPackageSaysItsJob() {
        assertThat(packages.keySet())
                .filteredOn(name -> packages.get(name).stream().noneMatch(file -> file.endsWith("package-info.java")))
                .isEmpty();
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(packages.values().stream()
                        .flatMap(List::stream)
                        .map(file -> file.getFileName().toString())
                        .filter(name -> !name.equals("package-info.java")))
                .doesNotHaveDuplicates();
    }

    @Test
    void publicMethodsWithMoreThanThreeParametersDocumentThem() throws IOException {
        List<String> undocumented = new ArrayList<>();
        for (String name : PUBLIC) {
            for (Path file : packages.get(name)) {
                String source = Files.readString(file);
                Matcher method = DOCUMENTED.matcher(source);
                while (source.contains("\npublic ") && method.find()) {
                    int parameters = method.group(3).replaceAll("<[^()]*?>", "").split(",").length;
                    if (parameters > 3 && method.group(1).split("@param [a-z]").length - 1 < parameters) {
                        undocumented.add(file.getFileName() + " " + method.group(2));
                    }
                }
            }
        }
        assertThat(undocumented).isEmpty();
    }

    @Test
    void theBenchmarksDoNotUseTheCommandLine() throws IOException {
        assertThat(Files.readString(Path.of("../bench/pom.xml"))).doesNotContain("himada-cli");
    }

    private List<String> internal() {
        return packages.keySet().stream().filter(name -> !PUBLIC.contains(name)).toList();
    }

    private static Map<String, List<Path>> packages() {
        Pattern source = Pattern.compile(".*/src/main/java/(dev/.*)/[^/]+\\.java");
        Map<String, List<Path>> packages = new TreeMap<>();
        try (Stream<Path> files = Files.walk(Path.of(".."))) {
            files.forEach(file -> {
                String path = file.toString().replace(File.separatorChar, '/');
                Matcher found = source.matcher(path);
                if (found.matches() && !path.contains("/target/")) {
                    packages.computeIfAbsent(found.group(1).replace('/', '.'), name -> new ArrayList<>())
                            .add(file);
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packages;
    }
}
