package dev.himada.kernels.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.internal.Backend;
import dev.himada.internal.UnavailableException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Opens the back end in real JVMs, since only they show what each option does to the flags. */
class ProbeTest {
    private static final String MODULE = "--add-modules=jdk.incubator.vector";

    @ParameterizedTest
    @CsvSource({
        "-XX:TieredStopAtLevel=1, C2 compiler is off, without -XX:TieredStopAtLevel=1",
        "-XX:TieredStopAtLevel=3, C2 compiler is off, without -XX:TieredStopAtLevel=3",
        "-Xint, C2 compiler is off, without -Xint",
        "-XX:CompilationMode=quick-only, C2 compiler is off, without -XX:CompilationMode=quick-only",
        "-XX:MaxVectorSize=8, no 128-bit vectors, -XX:MaxVectorSize",
        "--limit-modules=java.base, VM flags cannot be read, --add-modules jdk.management"
    })
    void anUnfitVmGetsAReasonAndARemedy(String option, String reason, String remedy) throws Exception {
        assertThat(open(MODULE, option)).contains(reason, remedy);
    }

    @Test
    void withoutTheModuleTheRemedyAddsIt() throws Exception {
        assertThat(open()).contains("--add-modules jdk.incubator.vector");
    }

    @Test
    void fmaFollowsTheFlag() throws Exception {
        assertThat(open(MODULE, "-XX:-UseFMA", "-XX:MaxVectorSize=16"))
                .isEqualTo("Vector API up to 128 bits, without FMA");
    }

    @Test
    void aVmWithoutHotSpotsFlagsIsRefused() {
        UnaryOperator<String> flags = name -> {
            throw new IllegalArgumentException(name);
        };
        assertThatThrownBy(() -> Probe.check(flags, ""))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("flags cannot be read");
    }

    private static String open(String... options) throws Exception {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(options));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Opener.class.getName()));
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).isZero();
        return output;
    }

    static final class Opener {
        public static void main(String[] args) {
            try {
                System.out.print(ServiceLoader.load(Backend.class)
                        .findFirst()
                        .orElseThrow()
                        .open()
                        .description());
            } catch (UnavailableException e) {
                System.out.print(e.getMessage() + "; " + e.remedy());
            }
        }
    }
}
