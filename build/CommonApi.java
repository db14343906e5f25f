import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.attribute.RuntimeInvisibleAnnotationsAttribute;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Writes the API that Himada is compiled against, as a folder of modules: {@code java CommonApi.java OUTPUT}.
 *
 * <p>It is that of JDK 21, taken from the signatures which the running JDK keeps for {@code --release}. There {@code java.lang.foreign}
 * is a preview, so a class that used it would be marked, and would load only on 21 with a flag. Here it has no such mark. That package
 * and the Vector API also lose the members that have since been removed, so whatever compiles runs on 21 and on later JDKs.
 */
final class CommonApi {
    /** The folders of {@code ct.sym} have a letter for each release that they serve. */
    private static final String JDK_21 = "L";

    private static final ClassFile FILES = ClassFile.of();

    private CommonApi() {}

    public static void main(String[] args) throws IOException {
        Path output = Path.of(args[0]);
        Path stamp = output.resolveSibling(output.getFileName() + ".done");
        if (Files.exists(stamp)
                && Files.readString(stamp).equals(Runtime.version().toString())) {
            return;
        }
        try (ZipFile signatures = new ZipFile(
                Path.of(System.getProperty("java.home"), "lib", "ct.sym").toFile())) {
            for (ZipEntry entry : Collections.list(signatures.entries())) {
                String[] parts = entry.getName().split("/", 2);
                if (parts[0].contains(JDK_21) && parts[1].endsWith(".sig")) {
                    String name = parts[1].replaceFirst("sig$", "class");
                    byte[] bytes = signatures.getInputStream(entry).readAllBytes();
                    write(output.resolve(name), name, bytes);
                }
            }
        }
        Files.writeString(stamp, Runtime.version().toString());
    }

    private static void write(Path file, String name, byte[] bytes) throws IOException {
        Files.createDirectories(file.getParent());
        if (!name.matches("java.base/java/lang/foreign/.*|jdk.incubator.vector/jdk/.*|.*/FileChannel.class")) {
            Files.write(file, bytes);
            return;
        }
        Path later = Path.of(URI.create("jrt:/" + name));
        Set<String> lasting = Files.exists(later) ? members(FILES.parse(later)) : Set.of();
        ClassTransform common = ClassTransform.dropping(
                        element -> element instanceof RuntimeInvisibleAnnotationsAttribute
                                || ((element instanceof MethodModel || element instanceof FieldModel)
                                        && !lasting.contains(signature(element))))
                .andThen(ClassTransform.transformingMethods(
                        MethodTransform.dropping(RuntimeInvisibleAnnotationsAttribute.class::isInstance)));
        Files.write(file, FILES.transformClass(FILES.parse(bytes), common));
    }

    private static Set<String> members(ClassModel type) {
        return Stream.concat(type.fields().stream(), type.methods().stream())
                .map(CommonApi::signature)
                .collect(Collectors.toSet());
    }

    private static String signature(Object member) {
        return member instanceof MethodModel method
                ? method.methodName().stringValue() + method.methodType().stringValue()
                : ((FieldModel) member).fieldName().stringValue();
    }
}
