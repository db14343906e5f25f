package dev.himada.forked;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.himada.AdaptiveEngine;
import dev.himada.Engines;
import dev.himada.Jvm;
import dev.himada.Sweep;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.UnavailableException;
import dev.himada.internal.check.Depth;
import dev.himada.internal.conformance.SelfTest;
import dev.himada.internal.jdk21.Jdk21;
import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.Workers;
import dev.himada.kernels.natives.NativeBackend;
import dev.himada.ops.Families;
import dev.himada.ops.FamiliesF32;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Forces each route into C in a JVM of its own, and reads from that JVM's log that the calls took it. The core f32 families are checked.
 * Under {@code -Dconformance.sweep}, as in CI, all families are, and they must then have used every signature.
 */
@Tag(Sweep.TAG)
class NativeRoutesTest {
    private static final String ROUTE = "-Ddev.himada.native.route=";
    private static final String SIGNATURE = "natives\\.Calls\\$(?!Entry)(\\w+) source";
    private static final String JNI_METHOD = "natives\\.Calls\\$(\\w+)\\.jni";
    private static final String DOWNCALL = "natives\\.Calls\\$(\\w+)\\$On";
    private static final String THUNKS = "natives.ThunkCalls source";

    @TempDir
    Path home;

    public static final class Program {
        private static final int COLS = 24;

        /** Enough work that the first call loads the native kernels, and does not start in scalar code. */
        private static final int ROWS = 8000;

        public static void main(String[] args) throws UnavailableException {
            String set = widestSet();
            List<Family<?>> families = Sweep.ON
                    ? Families.all()
                    : Families.core().stream()
                            .filter(family -> family.element() == Element.F32)
                            .toList();
            SelfTest test =
                    new SelfTest(List.of(new NativeBackend().open()), Workers.NONE, subject -> subject.contains(set));
            test.run(
                    families,
                    Depth.QUICK,
                    result -> assertThat(result.verdict().failure())
                            .as(result.variant().name())
                            .isNull());
            // The families' own trials reach neither the kernel of small plain products nor the screen.
            checkSmallProduct(test, set);
            try (AdaptiveEngine engine = Engines.quiet(Path.of(System.getProperty("himada.home")))
                    .backends("native")
                    .start()) {
                checkManyQueries(engine);
            }
        }

        private static void checkSmallProduct(SelfTest test, String set) {
            float[] c = new float[6];
            test.kernels(FamiliesF32.MATMUL, Storage.HEAP)
                    .get(set + "-direct")
                    .multiplyDense(3, 1, 2, new float[] {1, 2, 3}, 0, new float[] {5, 7}, 0, c, 0);
            assertThat(c).containsExactly(5, 7, 10, 14, 15, 21);
        }

        private static void checkManyQueries(AdaptiveEngine engine) {
            float[] queries = Engines.integers(64 * COLS, 1);
            float[] rows = Engines.integers(ROWS * COLS, 2);
            float[] best = new float[64];
            FloatCorpus corpus = FloatCorpus.of(FloatMatrix.of(rows, ROWS, COLS));
            engine.topK(Metric.DOT, FloatMatrix.of(queries, 64, COLS), corpus, 1, new int[64], best);
            for (int q = 0; q < best.length; q++) {
                float[] query = row(queries, q);
                assertThat((double) best[q])
                        .isEqualTo(IntStream.range(0, ROWS)
                                .mapToDouble(r -> Engines.dot(query, row(rows, r)))
                                .max()
                                .orElseThrow());
            }
        }

        private static float[] row(float[] matrix, int row) {
            return Arrays.copyOfRange(matrix, row * COLS, (row + 1) * COLS);
        }
    }

    @Test
    void throughJni() throws Exception {
        assumeTrue(
                Runtime.version().compareTo(Runtime.Version.parse("25.0.3")) >= 0, "this JVM cannot pin arrays safely");
        String log = run(ROUTE + "jni", Sweep.ON);
        assertThat(found(JNI_METHOD, log)).isEqualTo(found(SIGNATURE, log));
        assertThat(log.contains("$OnArrays") || log.contains(THUNKS)).isFalse();
    }

    @Test
    void throughDowncalls() throws Exception {
        assumeFalse(Jdk21.RUNNING, "JDK 21 has no critical downcalls");
        String log = run(ROUTE + "downcall", Sweep.ON);
        assertThat(found(DOWNCALL, log)).isEqualTo(found(SIGNATURE, log));
        assertThat(found(JNI_METHOD, log)).isEmpty();
        assertThat(log.contains(THUNKS)).isFalse();
    }

    @Test
    void throughGuardedThunks() throws Exception {
        String log = run(ROUTE + "thunk", Sweep.ON);
        assertThat(log.contains("natives.ThunkCalls$Guard source")).isTrue();
        assertThat(found(JNI_METHOD, log)).isEmpty();
        assertThat(found(DOWNCALL, log)).isEmpty();
    }

    /** This option makes JNI hand out copies of arrays. */
    @Test
    void aroundJniWhereItIsChecked() throws Exception {
        assertThat(found(JNI_METHOD, run("-Xcheck:jni", false))).isEmpty();
    }

    private String run(String flag, boolean sweep) throws Exception {
        Path file = home.resolve("jvm.log");
        Jvm.run(
                home,
                Program.class,
                List.of(
                        flag,
                        "-Dconformance.sweep=" + sweep,
                        "-XX:TieredStopAtLevel=1",
                        "-Xlog:class+load,jni+resolve=debug:file=\"" + file + "\""));
        String log = Files.readString(file);
        assertThat(found(SIGNATURE, log)).contains("Pair", "Tiles", "Dense", "Screen");
        // The baseline of x86 has no kernels on narrow numbers.
        if (sweep && !widestSet().endsWith("sse")) {
            assertThat(found(SIGNATURE, log))
                    .containsExactlyInAnyOrderElementsOf(Stream.of(Class.forName("dev.himada.kernels.natives.Calls")
                                    .getDeclaredClasses())
                            .map(Class::getSimpleName)
                            .filter(name -> !name.startsWith("Entry"))
                            .toList());
        }
        return log;
    }

    /** Returns the start of the names of its variants, such as {@code native-avx2}. */
    private static String widestSet() throws UnavailableException {
        Backend.Library library = new NativeBackend().open();
        String name = library.variants(FamiliesF32.SUM, Workers.NONE).stream()
                .max(Comparator.comparingInt(variant -> variant.traits().vectorBits()))
                .orElseThrow()
                .name();
        return "native-" + name.split("-", -1)[1];
    }

    private static Set<String> found(String pattern, String log) {
        return Pattern.compile(pattern)
                .matcher(log)
                .results()
                .map(result -> result.group(1))
                .collect(Collectors.toSet());
    }
}
