import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes the twins of master source files: {@code java Twins.java OUTPUT SOURCES...}.
 *
 * <p>A master is ordinary Java for f32 arrays at the preferred vector width. Its first line lists its twins, as in
 * {@code // Twins: f64, 128-bit, off-heap, mixed}. The types, widths and storage kinds that it lists are combined in
 * every way. A twin's name is its master's after the same replacements as its text, and it keeps its master's line
 * numbers. Twins leave out what stands between the comments "Master only." and "End of master only."
 *
 * <p>A storage twin turns each variable declared as {@code float[]}, {@code double[]} or {@code byte[]} into a {@code
 * Memory}, and rewrites the {@code fromArray} and {@code intoArray} calls on it. An array in a {@code var} stays one.
 */
final class Twins {
    private Twins() {}

    /** One kind of twin: its name in a master's list, the tokens it replaces, and the calls it rewrites. */
    private record Kind(String name, Map<Pattern, String> table, List<VectorCall> calls) {
        static Kind of(String name, String... pairs) {
            Map<Pattern, String> table = new LinkedHashMap<>();
            for (int i = 0; i < pairs.length; i += 2) {
                table.put(Pattern.compile(pairs[i]), Matcher.quoteReplacement(pairs[i + 1]));
            }
            return new Kind(name, table, List.of());
        }

        Kind rewriting(String load, String store) {
            return new Kind(name, table, List.of(new VectorCall(LOAD, load), new VectorCall(STORE, store)));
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

    private static final String MARKER = "// Twins:";

    private static final Pattern MASTER_ONLY =
            Pattern.compile("// Master only\\..*?// End of master only\\.", Pattern.DOTALL);

    private static final List<Kind> TYPES = List.of(
            Kind.of("i8", "F32", "I8", "\\bfloat\\b", "byte", "Float", "Byte", "\\bJAVA_FLOAT_UNALIGNED", "JAVA_BYTE"),
            Kind.of(
                    "f64",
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
                    "reinterpretAsLongs",
                    "\\bFMatrixRMaj\\b",
                    "DMatrixRMaj",
                    "_FDRM\\b",
                    "_DDRM",
                    "\\bblas\\.s(?=(dot|gemv|gemm)\\()",
                    "blas.d"));

    private static final List<Kind> WIDTHS =
            List.of(Kind.of("128-bit", "Wide(?![a-z])", "Narrow", "\\bSPECIES_PREFERRED\\b", "SPECIES_128"));

    private static final List<Kind> STORAGES = List.of(
            storage("off-heap", "OffHeap").rewriting(SEGMENT_LOAD, SEGMENT_STORE),
            // An array never takes the segment path, whose profile it would pollute.
            storage("mixed", "Mixed")
                    .rewriting(
                            "(IS_ARRAY ? ${vector}.fromArray(${species}, ARRAY, (int) INDEX) : " + SEGMENT_LOAD + ")",
                            "if (IS_ARRAY) { ${vector}.intoArray(ARRAY, (int) INDEX); } else { " + SEGMENT_STORE
                                    + " }"));

    private static Kind storage(String name, String suffix) {
        return Kind.of(
                name,
                "(?<=\\w)(?<!Off)Heap\\b",
                suffix,
                "\\b(float|double|byte) @Nullable \\[]",
                "dev.himada.internal.memory.@Nullable Memory",
                "\\b(float|double|byte)\\[]",
                "dev.himada.internal.memory.Memory");
    }

    public static void main(String[] args) throws IOException {
        Path output = Files.createDirectories(Path.of(args[0]));
        Map<Path, String> twins = new LinkedHashMap<>();
        for (int i = 1; i < args.length; i++) {
            Path sources = Path.of(args[i]);
            for (Path file : Files.isDirectory(sources) ? javaFiles(sources) : List.<Path>of()) {
                String text = Files.readString(sources.resolve(file));
                if (text.startsWith(MARKER)) {
                    twins.putAll(twinsOf(file, text));
                }
            }
        }
        for (Path old : javaFiles(output)) {
            if (!twins.containsKey(old)) {
                Files.delete(output.resolve(old));
            }
        }
        for (Map.Entry<Path, String> twin : twins.entrySet()) {
            writeIfChanged(output.resolve(twin.getKey()), twin.getValue());
        }
    }

    private static Map<Path, String> twinsOf(Path master, String text) {
        int lineEnd = text.indexOf('\n');
        Set<String> wanted = new HashSet<>(
                List.of(text.substring(MARKER.length(), lineEnd).strip().split(", ")));
        Map<Path, String> files = new LinkedHashMap<>(Map.of(
                master,
                MASTER_ONLY
                        .matcher(text.substring(lineEnd))
                        .replaceAll(part -> part.group().replaceAll(".", ""))));
        for (List<Kind> alternatives : List.of(TYPES, WIDTHS, STORAGES)) {
            Map<Path, String> sources = Map.copyOf(files);
            for (Kind kind : alternatives) {
                if (wanted.remove(kind.name())) {
                    sources.forEach((file, source) -> {
                        Path twin = file.resolveSibling(
                                kind.apply(file.getFileName().toString()));
                        if (files.put(twin, kind.apply(source)) != null) {
                            throw new IllegalArgumentException(
                                    master + ": its " + kind.name() + " twin would have no name of its own");
                        }
                    });
                }
            }
        }
        if (!wanted.isEmpty()) {
            throw new IllegalArgumentException(master + ": there is no kind of twin named " + wanted);
        }
        files.remove(master);
        files.replaceAll((file, twin) -> "// Generated from " + master.getFileName() + " by build/Twins.java." + twin);
        return files;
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
