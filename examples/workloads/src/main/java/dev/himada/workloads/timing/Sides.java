package dev.himada.workloads.timing;

import dev.himada.tools.timing.ChildProcess;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts the processes that time the tasks that they are sent, each on so many threads. */
record Sides(int threads) {
    /**
     * Starts {@code himada} or {@code onnxruntime}, either with {@code -int8}, or a {@code stock} library. With {@code -vector} it gets
     * the Vector API. None has a saved profile.
     */
    ChildProcess java(String library) {
        return java(System.getProperty("java.home"), library);
    }

    ChildProcess java(String javaHome, String library) {
        List<String> flags = List.of(
                "-Dsun.misc.unsafe.memory.access=allow",
                library.endsWith("-vector") ? "--add-modules=jdk.incubator.vector" : "--add-modules=java.base",
                "-Dhimada.persist=false",
                "-Dslf4j.internal.verbosity=ERROR",
                "-Dorg.apache.commons.logging.Log=org.apache.commons.logging.impl.NoOpLog",
                "-Dhimada.home=" + Path.of(System.getProperty("java.io.tmpdir"), "himada-" + UUID.randomUUID()));
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> library.startsWith("himada") || !entry.matches(".*(himada-|integrations.)lucene.*"))
                // That jar is here for its text. Its codecs would need more jars.
                .filter(entry -> !library.contains("-lucene") || !entry.contains("lucene-test-framework"))
                .collect(Collectors.joining(File.pathSeparator));
        return new ChildProcess(
                library,
                ChildProcess.java(
                        javaHome, flags, classPath, JavaSide.class.getName(), library, Integer.toString(threads)),
                this::limitThreads);
    }

    ChildProcess python() throws IOException {
        String python = System.getenv().getOrDefault("PYTHON", "python3");
        return new ChildProcess(
                python + " (set PYTHON to one that has NumPy, and the other libraries of its case)",
                List.of(python, "-c", script("/formulas.py") + script("/gpu.py") + script("/peer.py")),
                this::limitThreads);
    }

    private static String script(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(Sides.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private void limitThreads(Map<String, String> environment) {
        for (String variable : List.of("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")) {
            environment.put(variable, Integer.toString(threads));
        }
        // Idle workers then stop spinning before the other side's turn.
        environment.putAll(Map.of("KMP_BLOCKTIME", "5", "OPENBLAS_THREAD_TIMEOUT", "24"));
        environment.keySet().removeAll(List.of("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"));
    }
}
