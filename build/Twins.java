import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes the twins of master source files: {@code java Twins.java SOURCES OUTPUT}.
 *
 * <p>A master is ordinary Java for f32 arrays at the preferred vector width. Its file name says which twins it has:
 * {@code F32} or {@code Float} gives an f64 twin, a final {@code Heap} gives an off-heap and a mixed twin, and
 * {@code Wide} gives a 128-bit twin. Twins keep their master's line numbers. A twin that exists under SOURCES is
 * written by hand and left alone.
 */
final class Twins {
    private Twins() {}

    /** One way to derive a twin: the file names it applies to, and the tokens it replaces. */
    private record Axis(Pattern names, Map<Pattern, String> table) {
        static Axis of(String names, String... pairs) {
            Map<Pattern, String> table = new LinkedHashMap<>();
            for (int i = 0; i < pairs.length; i += 2) {
                table.put(Pattern.compile(pairs[i]), Matcher.quoteReplacement(pairs[i + 1]));
            }
            return new Axis(Pattern.compile(names), table);
        }

        String apply(String text) {
            String twin = text;
            for (Map.Entry<Pattern, String> token : table.entrySet()) {
                twin = token.getKey().matcher(twin).replaceAll(token.getValue());
            }
            return twin;
        }
    }

    private static final List<Axis> AXES = List.of(
            Axis.of(
                    "F32|Float",
                    "F32",
                    "F64",
                    "\\bf32\\b",
                    "f64",
                    "\\bfloat(?=s?\\b)",
                    "double",
                    "Float",
                    "Double",
                    "\\bJAVA_FLOAT",
                    "JAVA_DOUBLE",
                    "\\bIntVector\\b",
                    "LongVector",
                    "\\breinterpretAsInts\\b",
                    "reinterpretAsLongs"),
            Axis.of("Wide", "Wide(?![a-z])", "Narrow", "\\bSPECIES_PREFERRED\\b", "SPECIES_128"),
            storage("OffHeap"),
            storage("Mixed"));

    private static Axis storage(String name) {
        return Axis.of(
                "(?<!Off)Heap\\.java",
                "(?<=\\w)(?<!Off)Heap\\b",
                name,
                "\\b(float|double|byte) @Nullable \\[]",
                "dev.himada.spi.@Nullable Memory",
                "\\b(float|double|byte)\\[]",
                "dev.himada.spi.Memory");
    }

    public static void main(String[] args) throws IOException {
        Path sources = Path.of(args[0]);
        Path output = Files.createDirectories(Path.of(args[1]));
        Map<Path, String> files = new LinkedHashMap<>();
        for (Path file : javaFiles(sources)) {
            files.put(file, Files.readString(sources.resolve(file)));
        }
        for (Axis axis : AXES) {
            Map.copyOf(files).forEach((master, text) -> {
                String name = master.getFileName().toString();
                if (axis.names().matcher(name).find()) {
                    files.putIfAbsent(master.resolveSibling(axis.apply(name)), axis.apply(text));
                }
            });
        }
        javaFiles(sources).forEach(files::remove);
        for (Path old : javaFiles(output)) {
            if (!files.containsKey(old)) {
                Files.delete(output.resolve(old));
            }
        }
        for (Map.Entry<Path, String> twin : files.entrySet()) {
            writeIfChanged(output.resolve(twin.getKey()), twin.getValue());
        }
    }

    private static List<Path> javaFiles(Path root) throws IOException {
        try (Stream<Path> walk = Files.walk(root)) {
            return walk.filter(file -> file.toString().endsWith(".java"))
                    .map(root::relativize)
                    .toList();
        }
    }

    /** An untouched file keeps its time stamp, so that Maven does not compile the module again. */
    private static void writeIfChanged(Path file, String text) throws IOException {
        if (!Files.exists(file) || !Files.readString(file).equals(text)) {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
        }
    }
}
