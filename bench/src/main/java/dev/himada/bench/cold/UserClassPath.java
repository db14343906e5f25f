package dev.himada.bench.cold;

import dev.himada.tools.timing.Turn;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reduces a class path to the child programs and the jars that a user of the library would have. */
final class UserClassPath {
    private static final Pattern JARS = Pattern.compile(
            "(himada-(bench|adaptive|dispatch-api|operations|kernels-(scalar|vector|native)|thermal)|jackson|jna|oshi|slf4j|jspecify)"
                    + "-.*\\.jar");

    /** A folder of classes cannot be recognised by its name, so it is kept if it holds one of these. */
    private static final List<String> CONTENTS = List.of(
            "bench/cold/program/JobProgram.class",
            "AdaptiveEngine.class",
            "api/Floats.class",
            "ops/Families.class",
            "kernels/scalar",
            "kernels/vector",
            "kernels/natives",
            "thermal");

    private UserClassPath() {}

    static String from(String classPath) {
        return Pattern.compile(File.pathSeparator, Pattern.LITERAL)
                .splitAsStream(classPath)
                .filter(entry -> isWanted(Path.of(entry)))
                .collect(Collectors.joining(File.pathSeparator));
    }

    static Path tools() {
        return Path.of(URI.create(
                Turn.class.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    private static boolean isWanted(Path entry) {
        if (Files.isDirectory(entry)) {
            return CONTENTS.stream().anyMatch(content -> Files.exists(entry.resolve("dev/himada/" + content)));
        }
        return JARS.matcher(String.valueOf(entry.getFileName())).matches();
    }
}
