package dev.himada.forked;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.himada.AdaptiveEngine;
import dev.himada.Jvm;
import dev.himada.api.FloatMatrix;
import dev.himada.internal.jdk21.Jdk21;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On JDK 21, native kernels read arrays in place, and yet never keep a collection from running. */
class GcLockerTest {
    public static final class Program {
        private static final int SIDE = 256;
        private static volatile Object garbage;

        public static void main(String[] args) throws Exception {
            try (AdaptiveEngine engine =
                            AdaptiveEngine.builder().pin("matmul.f32", "native").start();
                    var pool = Executors.newFixedThreadPool(16)) {
                engine.backends();
                for (Future<?> done : Stream.generate(() -> pool.submit(() -> work(engine)))
                        .limit(320)
                        .toList()) {
                    done.get();
                }
                System.out.println("ran "
                        + engine.snapshot().buckets().stream()
                                .map(Object::toString)
                                .toList());
            }
        }

        /** The operands are new, so that each collection moves them. */
        private static void work(AdaptiveEngine engine) {
            float[] a = new float[SIDE * SIDE];
            float[] c = new float[SIDE * SIDE];
            Arrays.fill(a, 2);
            engine.matmul(FloatMatrix.of(a, SIDE, SIDE), FloatMatrix.of(a, SIDE, SIDE), FloatMatrix.of(c, SIDE, SIDE));
            garbage = new byte[2 << 20];
            Arrays.fill(a, 4 * SIDE);
            if (!Arrays.equals(a, c)) {
                throw new AssertionError("the product is wrong");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseG1GC", "-XX:+UseParallelGC", "-XX:+UseZGC"})
    void threadsThatMultiplyAndAllocateNeverMeetTheGcLocker(String collector, @TempDir Path home) throws Exception {
        assumeTrue(Jdk21.RUNNING);

        assertThat(Jvm.run(home, Program.class, List.of(collector, "-Xmx256m", "-Xlog:gc"))
                        .out())
                .contains("native-")
                .doesNotContain("GCLocker");
    }
}
