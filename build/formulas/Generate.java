import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Translates the elementwise formulas of {@code FormulasF32} for a back end: {@code java Generate.java TARGET ROOT
 * OUTPUT}, where ROOT is the project's folder.
 *
 * <p>The target {@code table} gives each operation's formula as an object, for the scalar loop. {@code vector} gives a
 * Vector API loop for each operation. {@code c} gives the headers that the C kernels and the GPU kernels share.
 */
final class Generate {
    private Generate() {}

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        Sources sources = new Sources(Path.of(args[1]));
        Map<String, String> files = switch (args[0]) {
            case "table" -> FormulaTable.files(sources);
            case "vector" -> VectorLoops.files(sources);
            case "c" -> CHeaders.files(sources);
            default -> throw new IllegalArgumentException("there is no target " + args[0]);
        };
        for (Map.Entry<String, String> entry : files.entrySet()) {
            Path file = Path.of(args[2], entry.getKey());
            // An untouched file keeps its time stamp, so that nothing is compiled again.
            if (!Files.exists(file) || !Files.readString(file).equals(entry.getValue())) {
                Files.createDirectories(file.getParent());
                Files.writeString(file, entry.getValue());
            }
        }
    }
}
