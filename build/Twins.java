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
 *
 * <p>A storage twin turns each variable declared as {@code float[]}, {@code double[]} or {@code byte[]} into a {@code
 * Memory}, and rewrites the {@code fromArray} and {@code intoArray} calls on it. An array in a {@code var} stays one.
 */
final class Twins {
    private Twins() {}

    /** One way to derive a twin: the file names it applies to, the tokens it replaces, and the calls it rewrites. */
    private record Axis(Pattern names, Map<Pattern, String> table, List<VectorCall> calls) {
        static Axis of(String names, String... pairs) {
            Map<Pattern, String> table = new LinkedHashMap<>();
            for (int i = 0; i < pairs.length; i += 2) {
                table.put(Pattern.compile(pairs[i]), Matcher.quoteReplacement(pairs[i + 1]));
            }
            return new Axis(Pattern.compile(names), table, List.of());
        }

        Axis rewriting(String load, String store) {
            return new Axis(names, table, List.of(new VectorCall(LOAD, load), new VectorCall(STORE, store)));
        }

        String apply(String text) {
            String twin = text;
            for (Map.Entry<Pattern, String> token : table.entrySet()) {
                twin = token.getKey().matcher(twin).replaceAll(token.getValue());
            }
            for (VectorCall call : calls) {
                twin = call.apply(text, twin);
            }
            return twin.contains(ORDER) ? twin.replaceFirst("}\\s*\\z", ORDER_FIELD + " }\n") : twin;
        }
    }

    /** A load or store of the Vector API. It is rewritten in place, since C2 may box a vector that a helper passes. */
    private record VectorCall(Pattern call, String template) {
        String apply(String master, String twin) {
            Matcher found = call.matcher(twin);
            StringBuilder result = new StringBuilder();
            while (found.find()) {
                Matcher operand = Pattern.compile(
                                "\\b(float|double|byte)(?: @Nullable )?\\[] " + found.group("base") + "\\b")
                        .matcher(master);
                if (operand.find()) {
                    String lineBreaks = found.group().replaceAll("[^\n]", "");
                    found.appendReplacement(result, fill(found, operand.group(1)) + lineBreaks);
                }
            }
            return found.appendTail(result).toString();
        }

        private String fill(Matcher found, String type) {
            String index = found.group("index").replaceAll("\\s+", " ");
            String bytes = Character.toUpperCase(type.charAt(0)) + type.substring(1) + ".BYTES";
            return template.replace("SEGMENT", "${base}.segment, INDEX * (long) " + bytes + ", " + ORDER)
                    .replace("IS_ARRAY", "${base}.array instanceof " + type + "[] ARRAY")
                    .replace("ARRAY", "array" + found.start())
                    .replace("INDEX", Matcher.quoteReplacement(index.matches("\\w+") ? index : "(" + index + ")"));
        }
    }

    /** A constant that twins gain, because C2 may not inline even {@code nativeOrder()} into a large method. */
    private static final String ORDER = "TWIN_ORDER";

    private static final String ORDER_FIELD =
            "private static final java.nio.ByteOrder " + ORDER + " = java.nio.ByteOrder.nativeOrder();";

    /** The last two arguments of a load or store. The index may hold one level of parentheses. */
    private static final String PLACE = "\\s*(?<base>\\w+),\\s*(?<index>(?:[^()]++|\\([^()]*\\))+)\\)";

    private static final Pattern LOAD =
            Pattern.compile("\\b(?<vector>\\w+)\\.fromArray\\(\\s*(?<species>\\w+)," + PLACE);
    private static final Pattern STORE = Pattern.compile("\\b(?<vector>\\w+)\\.intoArray\\(" + PLACE + ";");
    private static final String SEGMENT_LOAD = "${vector}.fromMemorySegment(${species}, SEGMENT)";
    private static final String SEGMENT_STORE = "${vector}.intoMemorySegment(SEGMENT);";

    private static final List<Axis> AXES = List.of(
            Axis.of("^Float(s|Matrix|Row)\\.java", "F32", "I8", "\\bfloat\\b", "byte", "Float", "Byte"),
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
            storage("OffHeap").rewriting(SEGMENT_LOAD, SEGMENT_STORE),
            // An array never takes the segment path, whose profile it would pollute.
            storage("Mixed")
                    .rewriting(
                            "(IS_ARRAY ? ${vector}.fromArray(${species}, ARRAY, (int) INDEX) : " + SEGMENT_LOAD + ")",
                            "if (IS_ARRAY) { ${vector}.intoArray(ARRAY, (int) INDEX); } else { " + SEGMENT_STORE
                                    + " }"));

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
