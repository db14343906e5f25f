package dev.himada.bench.cold;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Starts child JVMs with default settings, either with the Vector API flag or without it. */
record ChildLauncher(TempHomes homes, String classPath, boolean vectorApi) {
    /** A child is killed after this time, which is far more than even one that tunes hundreds of buckets needs. */
    private static final Duration LIMIT = Duration.ofMinutes(15);

    ChildJvm start(Path home, List<String> flags, Class<?> main, String... args) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("-Dhimada.home=" + home);
        command.add("--enable-native-access=ALL-UNNAMED");
        if (vectorApi) {
            command.add("--add-modules=jdk.incubator.vector");
        }
        command.addAll(flags);
        command.addAll(List.of("-cp", classPath, main.getName()));
        command.addAll(List.of(args));
        return new ChildJvm((main.getSimpleName() + " " + String.join(" ", args)).strip(), command, LIMIT);
    }

    /** Runs a child to its end. */
    ChildJvm run(Path home, List<String> flags, Class<?> main, String... args) throws IOException {
        try (ChildJvm child = start(home, flags, main, args)) {
            child.finish();
            return child;
        }
    }

    ChildJvm run(Path home, Class<?> main, String... args) throws IOException {
        return run(home, List.of(), main, args);
    }
}
