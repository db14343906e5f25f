package dev.himada.forked;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import dev.himada.Jvm;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.internal.jdk21.Jdk21;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The engine in JVMs that lack what one back end or another needs. */
class JvmFlagsTest {
    @TempDir
    Path home;

    /** Prints each back end's state and the variants that ran, and fails on a wrong result. */
    public static final class Program {
        public static void main(String[] args) {
            try (AdaptiveEngine engine =
                    AdaptiveEngine.builder().startupBudget(Duration.ZERO).start()) {
                float[] ones = new float[32 * 32];
                float[] product = new float[ones.length];
                Arrays.fill(ones, 1);
                for (int pass = 0; pass < 2; pass++) {
                    engine.matmul(ones, ones, product, 32);
                    if (engine.compute(ones, product) != 32 * 1024) {
                        throw new AssertionError("wrong result");
                    }
                    engine.tune();
                }
                // Each call makes an array of its arguments' common superclass, which this class must be able to
                // access.
                FloatMatrix matrix = FloatMatrix.of(ones, 32, 32);
                System.out.println(Arrays.asList(Floats.of(ones), matrix));
                System.out.println(
                        Arrays.asList(engine, AdaptiveEngine.builder()).size());
                engine.backends()
                        .forEach(one -> System.out.println(one.name() + " " + one.available() + " " + one.remedy()));
                System.out.println("ran " + engine.selectedName("dot.f32", 1024));
                System.out.println("ran " + engine.selectedName("matmul.f32", 32));
            }
        }
    }

    private String run(String... flags) throws Exception {
        return Jvm.run(home, Program.class, List.of(flags)).out();
    }

    @Test
    void noFlags() throws Exception {
        assertThat(run())
                .containsPattern("vector false .*--add-modules jdk.incubator.vector")
                .doesNotContain("ran vector");
    }

    @Test
    void theVectorModuleWithoutTheOptimisingCompiler() throws Exception {
        assertThat(run("--add-modules=jdk.incubator.vector", "-XX:TieredStopAtLevel=1"))
                .contains("vector false")
                .doesNotContain("ran vector");
    }

    @Test
    void nativeAccessDenied() throws Exception {
        assertThat(run(Jdk21.RUNNING ? "--enable-native-access=java.logging" : "--illegal-native-access=deny"))
                .containsPattern("native false .*--enable-native-access")
                .doesNotContain("ran native");
    }

    @Test
    void theModulePathWithoutTheVectorModule() throws Exception {
        // The dependencies are modules. The tests' own classes stay on the class path.
        Map<Boolean, String> paths = Stream.of(
                        System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> entry.matches(".*(himada-|classes|jna|oshi|jackson|slf4j).*"))
                .collect(Collectors.partitioningBy(
                        entry -> entry.endsWith("test-classes"), Collectors.joining(File.pathSeparator)));
        List<String> command = Jvm.command(
                home,
                Program.class,
                List.of(
                        "--limit-modules=java.desktop,java.logging,java.management,dev.himada,dev.himada.kernels.scalar,dev.himada.kernels.vector,dev.himada.kernels.natives",
                        "--add-modules=dev.himada",
                        "--module-path=" + paths.get(false)));
        command.set(command.indexOf("-cp") + 1, paths.get(true));
        assertThat(Jvm.run(command).out())
                .contains("scalar true", "vector false", "[Floats[1024], FloatMatrix[32x32]]")
                .doesNotContain("ran vector");
    }
}
