import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Writes both sides of every call from Java into a C kernel: {@code java -cp CLASSES Routes.java TABLE OUTPUT}. TABLE is {@code
 * signatures.txt}, and CLASSES has the constants that it names.
 */
final class Routes {
    private Routes() {}

    public static void main(String[] args) throws IOException {
        Table table;
        try {
            table = Table.parse(Files.readString(Path.of(args[0])));
        } catch (IllegalArgumentException e) {
            System.out.println("[ERROR] " + args[0] + ": " + e.getMessage() + ".");
            System.exit(1);
            return;
        }
        Map<String, String> files = Map.of(
                "dev/himada/kernels/natives/Calls.java", JavaSide.calls(table),
                "signatures.h", CSide.header(table),
                "jni_methods.h", CSide.jniMethods(table),
                "thunks.h", CSide.thunks(table));
        for (Map.Entry<String, String> entry : files.entrySet()) {
            Path file = Path.of(args[1], entry.getKey());
            String text = "/* Generated from signatures.txt by build/signatures. */\n" + entry.getValue();
            // An untouched file keeps its time stamp, so that nothing is compiled again.
            if (!Files.exists(file) || !Files.readString(file).equals(text)) {
                Files.createDirectories(file.getParent());
                Files.writeString(file, text);
            }
        }
    }
}
