package dev.himada.kernels.blas;

import dev.himada.internal.UnavailableException;
import dev.himada.internal.waiting.Threads;
import dev.himada.kernels.platform.PrivateTempDir;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tries BLAS libraries in a short-lived JVM, because a library may end the process that loads it. OpenBLAS raises SIGINT if
 * it cannot start its threads, and MKL exits if one of its files is missing. The child is under the same limits as this
 * process, and its own threads leave a margin.
 */
final class BlasProbe {
    private static final String REMEDY =
            "it is optional: install OpenBLAS (Debian's libopenblas0-pthread), MKL or BLIS, or name the library in himada.blas";

    /** A library that is missing some of its threads may wait for them for ever. */
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private static final List<String> JVM_FLAGS = List.of(
            "--enable-native-access=ALL-UNNAMED",
            "-Xrs",
            "-Xmx32m",
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-XX:-CreateCoredumpOnCrash",
            "-XX:+SuppressFatalErrorMessage");

    /**
     * A library that has computed a product correctly.
     *
     * @param threads the library's own setting, which is process-wide and so is never changed here
     */
    record Finding(String file, CblasVendor vendor, int threads) {}

    private BlasProbe() {}

    /** Returns the first of some files that is a working BLAS. */
    static Finding find(List<String> files) throws UnavailableException {
        List<String> problems = new ArrayList<>();
        for (List<String> left = files; !left.isEmpty(); ) {
            List<String> report = report(left);
            String last = report.getLast();
            if (last.equals(BlasProbeProgram.ABSENT)) {
                break;
            }
            String trying = report.get(report.size() - (last.startsWith(BlasProbeProgram.TRYING) ? 1 : 2));
            int index = Integer.parseInt(trying.substring(BlasProbeProgram.TRYING.length()));
            if (last.startsWith(BlasProbeProgram.FOUND)) {
                String[] numbers =
                        last.substring(BlasProbeProgram.FOUND.length()).split(" ", 2);
                return new Finding(
                        left.get(index),
                        CblasVendor.values()[Integer.parseInt(numbers[0])],
                        Math.max(1, Integer.parseInt(numbers[1])));
            }
            problems.add(left.get(index) + " "
                    + (last.startsWith(BlasProbeProgram.UNFIT)
                            ? last.substring(BlasProbeProgram.UNFIT.length())
                            : "ended or hung the process in which it was tried, as it may under a limit on threads"));
            left = left.subList(index + 1, left.size());
        }
        String none = files.size() == 1 ? "cannot load " + files.getFirst() : "no system BLAS was found";
        throw new UnavailableException(problems.isEmpty() ? none : String.join("; ", problems), REMEDY);
    }

    /** Returns the lines that the child reports, of which there is at least one. */
    private static List<String> report(List<String> files) throws UnavailableException {
        IOException failure = new IOException("there is no temporary folder");
        for (Path parent : PrivateTempDir.candidates()) {
            try {
                Path folder = PrivateTempDir.create(parent);
                try {
                    return run(folder, files);
                } finally {
                    try (Stream<Path> all = Files.walk(folder)) {
                        all.sorted(Comparator.reverseOrder())
                                .forEach(path -> path.toFile().delete());
                    }
                }
            } catch (IOException e) {
                failure = e;
            }
        }
        throw new UnavailableException(
                "cannot start the JVM in which a BLAS is tried first: " + failure.getMessage(),
                "it is optional: it needs the java command of this runtime, and room for one more process",
                failure);
    }

    private static List<String> run(Path folder, List<String> files) throws IOException {
        String program = BlasProbeProgram.class.getName();
        Path copy = folder.resolve(program.replace('.', '/') + ".class");
        Files.createDirectories(copy.getParent());
        try (InputStream code = BlasProbeProgram.class.getResourceAsStream(String.valueOf(copy.getFileName()))) {
            Files.copy(Objects.requireNonNull(code, program), copy);
        }
        Path output = folder.resolve("output");
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.command().addAll(JVM_FLAGS);
        builder.command()
                .addAll(List.of(
                        "-cp",
                        folder.toString(),
                        program,
                        Stream.of(CblasVendor.values())
                                .map(vendor -> vendor.threadCountSymbol)
                                .collect(Collectors.joining(","))));
        builder.command().addAll(files);
        builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        await(builder.start());
        List<String> report = Files.readAllLines(output, StandardCharsets.ISO_8859_1).stream()
                .filter(line -> line.startsWith(BlasProbeProgram.MARK))
                .toList();
        if (report.isEmpty()) {
            throw new IOException("it ended before it had tried a library");
        }
        return report;
    }

    /** Polling needs no other thread, and there may be room for none. An interrupt neither ends the wait nor is lost. */
    private static void await(Process child) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (child.isAlive() && deadline - System.nanoTime() > 0) {
            Threads.pause(5_000_000);
        }
        child.destroyForcibly();
    }
}
