package dev.himada.forked;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import dev.himada.Engines;
import dev.himada.Jvm;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatWeights;
import dev.himada.api.Floats;
import dev.himada.engine.Internals;
import dev.himada.thermal.Sensor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a new JVM does, and does not do, before its first results. */
class ColdStartTest {
    @TempDir
    Path home;

    public static final class FirstCall {
        public static void main(String[] args) {
            int side = Integer.parseInt(args[0]);
            AdaptiveEngine engine = AdaptiveEngine.builder().frozen(true).start();
            engine.pause();
            engine.matmul(new float[side * side], new float[side * side], new float[side * side], side);
            System.out.println("the first call has ended");
            System.out.println("ran " + engine.selectedName("matmul.f32", side));
        }
    }

    private String firstCall(int side) throws Exception {
        return Jvm.run(home, FirstCall.class, List.of("-verbose:class"), Integer.toString(side))
                .out();
    }

    @Test
    void aLongFirstCallRunsNativeCodeAndLoadsNothingThatOnlyTheTunerNeeds() throws Exception {
        String output = firstCall(256);

        assertThat(output).contains("ran native");
        assertThat(output.substring(0, output.indexOf("the first call has ended")))
                .doesNotContain("com.fasterxml", "oshi.", "com.sun.jna", "javax.management", "check.Conformance");
    }

    @Test
    void aShortFirstCallLoadsNoNativeCode() throws Exception {
        assertThat(firstCall(4)).contains("ran scalar").doesNotContain("natives.Binary");
    }

    public static final class FirstPackedCall {
        public static void main(String[] args) {
            AdaptiveEngine engine = AdaptiveEngine.builder().frozen(true).start();
            engine.pause();
            FloatMatrix a = FloatMatrix.of(Floats.of(new float[256 * 256]), 256, 256);
            FloatMatrix c = FloatMatrix.of(Floats.of(new float[256 * 256]), 256, 256);
            engine.matmul(a, FloatWeights.pack(a), c);
        }
    }

    @Test
    void aFirstProductByPackedWeightsLinksNoDowncall() throws Exception {
        assumeThat(Runtime.version()).isGreaterThanOrEqualTo(Runtime.Version.parse("25.0.3"));

        assertThat(Jvm.run(home, FirstPackedCall.class, List.of("-verbose:class"))
                        .out())
                .contains("natives.Calls$Tiles")
                .doesNotContain("natives.Calls$Tiles$OnArrays");
    }

    /** The virtual threads end only after the engine has closed, so a close that waits for them never returns. */
    public static final class Crowd {
        private static volatile boolean closed;

        public static void main(String[] args) {
            EngineBuilder builder = AdaptiveEngine.builder().budget(1).interval(Duration.ofMillis(20));
            AtomicInteger ticks = new AtomicInteger();
            Internals.of(builder).sensor = () -> {
                ticks.incrementAndGet();
                return Sensor.Reading.of(45);
            };
            AdaptiveEngine engine = builder.start();
            for (int i = 0; i < 1000; i++) {
                float[] a = new float[17 << i % 12];
                Thread.startVirtualThread(() -> {
                    while (!closed) {
                        engine.dot(a, a);
                        engine.sum(a);
                        engine.softmax(a, a);
                        Thread.yield();
                    }
                });
            }
            Engines.await(() -> ticks.get() > 25);
            engine.close();
            closed = true;
            System.out.println("closed");
        }
    }

    @Test
    void closeDoesNotWaitForVirtualThreadsThatCallAndYield() throws Exception {
        assertThat(Jvm.run(home, Crowd.class, List.of()).out()).contains("closed");
    }
}
