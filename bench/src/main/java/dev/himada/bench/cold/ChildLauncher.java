package dev.himada.bench.cold;

import dev.himada.tools.timing.ChildProcess;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts child JVMs with default settings, either with the Vector API flag or without it. */
record ChildLauncher(String classPath, boolean vectorApi) {
    /** The variables through which a JVM or an engine would get settings that are not the defaults. */
    private static final Pattern SETTINGS =
            Pattern.compile("HIMADA_.*|HWDNA_HOME|JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS|_JAVA_OPTIONS");

    /** The jars that a user of the library would have, and those of the child programs. */
    private static final Pattern JARS = Pattern.compile(
            "(himada-(bench|tool-support|adaptive|dispatch-api|operations|kernels-(scalar|vector|native)|thermal)|jackson|jna|oshi|slf4j|jspecify)"
                    + "-.*\\.jar");

    /** Leaves out the other jars, so that a child finds no GPU back end and opens no peer's jar. */
    ChildLauncher {
        classPath = Stream.of(classPath.split(File.pathSeparator))
                .filter(entry -> !entry.endsWith(".jar")
                        || JARS.matcher(new File(entry).getName()).matches())
                .collect(Collectors.joining(File.pathSeparator));
    }

    ChildProcess start(Path home, List<String> moreFlags, Class<?> main, String... args) {
        List<String> flags = new ArrayList<>(moreFlags);
        flags.add("-Dhimada.home=" + home);
        if (vectorApi) {
            flags.add("--add-modules=jdk.incubator.vector");
        }
        return new ChildProcess(
                (main.getSimpleName() + " " + String.join(" ", args)).strip(),
                ChildProcess.java(System.getProperty("java.home"), flags, classPath, main.getName(), args),
                environment -> environment.keySet().removeIf(SETTINGS.asMatchPredicate()));
    }

    /** Runs a child to its end. */
    ChildProcess run(Path home, Class<?> main, String... args) {
        return start(home, List.of(), main, args).finish();
    }

    String flag() {
        return vectorApi ? "on" : "off";
    }
}
