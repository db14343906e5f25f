package dev.himada;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.api.Storage;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An engine in a server's class loader serves applications that come and go. */
class RedeployedFamilyTest {
    @TempDir
    Path home;

    public static final class Application implements ToIntFunction<AdaptiveEngine> {
        private static final CustomFamily<IntUnaryOperator> TWICE = CustomFamily.<IntUnaryOperator, Integer>of(
                        "twice", (size, random) -> kernel -> kernel.applyAsInt(size), Integer::equals)
                .variant("add", x -> x + x)
                .variant("shift", x -> x << 1);

        @Override
        public int applyAsInt(AdaptiveEngine engine) {
            return engine.call(TWICE, 21, kernel -> kernel.applyAsInt(21));
        }
    }

    private static final class Deployment extends ClassLoader {
        @SuppressWarnings("unchecked")
        ToIntFunction<AdaptiveEngine> start() throws Exception {
            try (InputStream in = Application.class.getResourceAsStream("RedeployedFamilyTest$Application.class")) {
                byte[] code = in.readAllBytes();
                return (ToIntFunction<AdaptiveEngine>)
                        defineClass(null, code, 0, code.length).getConstructor().newInstance();
            }
        }
    }

    private static WeakReference<ClassLoader> deployTwice(AdaptiveEngine engine) throws Exception {
        Deployment first = new Deployment();
        ToIntFunction<AdaptiveEngine> old = first.start();
        assertThat(old.applyAsInt(engine)).isEqualTo(42);
        engine.tune();
        assertThat(new Deployment().start().applyAsInt(engine)).isEqualTo(42);
        assertThat(old.applyAsInt(engine)).isEqualTo(42);
        assertThat(engine.families()).containsOnlyOnce("twice");
        return new WeakReference<>(first);
    }

    @Test
    void aNewDeploymentMayReuseTheNameAndTheOldOneIsUnloaded() throws Exception {
        try (AdaptiveEngine engine =
                Engines.quiet(home).interval(Duration.ofMillis(10)).start()) {
            WeakReference<ClassLoader> loader = deployTwice(engine);
            Engines.repeatUntil(
                    () -> loader.refersTo(null) && engine.snapshot().buckets().isEmpty(), System::gc);
            assertThat(new Deployment().start().applyAsInt(engine)).isEqualTo(42);
            engine.tune();
        }
    }

    @Test
    void aFamilyStaysKnownByNameWhileItsClassesAreLoaded() {
        try (AdaptiveEngine engine = Engines.quiet(home).start()) {
            engine.select(
                    CustomFamily.<Runnable, Integer>of("local", (size, random) -> kernel -> 0, Integer::equals)
                            .variant("only", () -> {}),
                    1);
            System.gc();
            engine.tune("local", Storage.HEAP, 1);
            assertThat(engine.selectedName("local", Storage.HEAP, 1)).isEqualTo("only");
        }
    }
}
