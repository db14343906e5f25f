import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Reads the formulas, their constants and the enums of operations from the project's Java sources. */
final class Sources {
    /** A constant of {@code MapOperation}, and the formula that has its name in camel case. */
    record Operation(String constant, Formula formula) {
        String className() {
            return Character.toUpperCase(formula.name().charAt(0))
                    + formula.name().substring(1);
        }

        boolean binary() {
            return formula.parameters().contains("y");
        }
    }

    static final String OPS = "operations/src/main/java/dev/himada/ops/";

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    private final Path root;
    private final Map<String, Formula> formulas = new LinkedHashMap<>();

    Sources(Path root) throws IOException {
        this.root = root;
        for (String owner : List.of("FormulasF32", "FunctionsF32")) {
            for (var member : parse(OPS + "math/" + owner + ".java").getMembers()) {
                // A constructor has no return type.
                if (member instanceof MethodTree method && method.getReturnType() != null) {
                    formulas.put(method.getName().toString(), Formula.of(owner, method));
                }
            }
        }
    }

    Collection<Formula> formulas() {
        return formulas.values();
    }

    /** Returns the form of an operation's formula that serves outside deterministic mode. */
    Formula inexact(Operation operation) {
        return formulas.getOrDefault(operation.formula().name() + "Inexact", operation.formula());
    }

    Formula formula(String name) {
        Formula formula = formulas.get(name);
        if (formula == null) {
            throw new IllegalArgumentException("FormulasF32 has no formula named " + name);
        }
        return formula;
    }

    List<Operation> operations() throws IOException {
        return constants(OPS + "map/MapOperation.java", "MapOperation").stream()
                .map(constant -> new Operation(constant, formula(camelCase(constant))))
                .toList();
    }

    private static String camelCase(String constant) {
        return Pattern.compile("_(.)")
                .matcher(constant.toLowerCase(Locale.ROOT))
                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
    }

    /** Returns whether a formula, or one that it calls, uses any of these primitives. */
    boolean uses(Formula formula, Set<String> primitives) {
        return formula.parts().anyMatch(part -> switch (part) {
            case Expression.Primitive primitive -> primitives.contains(primitive.name());
            case Expression.Call call -> uses(formula(call.name()), primitives);
            default -> false;
        });
    }

    /** Returns the constants of an enum, which is a file's top-level type or is nested in it. */
    List<String> constants(String file, String name) throws IOException {
        ClassTree type = parse(file);
        for (var member : type.getMembers()) {
            if (member instanceof ClassTree nested && nested.getSimpleName().contentEquals(name)) {
                type = nested;
            }
        }
        return type.getMembers().stream()
                .filter(member -> member instanceof VariableTree field
                        && field.getInitializer() instanceof NewClassTree creation
                        && creation.getIdentifier().toString().equals(name))
                .map(member -> ((VariableTree) member).getName().toString())
                .toList();
    }

    /** Compiles {@code MathConstants} into a folder, and returns the values of its fields for {@code F32} and for {@code F64}. */
    Map<String, Map<String, Object>> constants() throws IOException, ReflectiveOperationException {
        Path classes = Files.createDirectories(root.resolve("target/formula-constants"));
        var source = files.getJavaFileObjects(root.resolve(OPS + "math/MathConstants.java"));
        if (!compiler.getTask(null, files, null, List.of("-d", classes.toString(), "-proc:none"), null, source)
                .call()) {
            throw new IOException("MathConstants.java does not compile");
        }
        Map<String, Map<String, Object>> constants = new LinkedHashMap<>();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
            for (String type : List.of("F32", "F64")) {
                for (Field field : loader.loadClass("dev.himada.ops.math.MathConstants$" + type)
                        .getFields()) {
                    constants.computeIfAbsent(type, _ -> new LinkedHashMap<>()).put(field.getName(), field.get(null));
                }
            }
        }
        return constants;
    }

    private ClassTree parse(String file) throws IOException {
        JavacTask task = (JavacTask)
                compiler.getTask(null, files, null, null, null, files.getJavaFileObjects(root.resolve(file)));
        return (ClassTree) task.parse().iterator().next().getTypeDecls().getFirst();
    }
}
