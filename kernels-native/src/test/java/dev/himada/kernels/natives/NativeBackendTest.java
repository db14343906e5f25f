package dev.himada.kernels.natives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.himada.internal.Backend;
import dev.himada.internal.UnavailableException;
import dev.himada.internal.jdk21.Jdk21;
import dev.himada.ops.base.IsaKernels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NativeBackendTest {
    private static final String BASELINE = Binary.platform().endsWith("aarch64") ? "neon" : "sse";
    private static final String ALLOW = "--enable-native-access=ALL-UNNAMED";

    @TempDir
    Path temp;

    @Test
    void isFoundAsAService() {
        assertThat(ServiceLoader.load(Backend.class)).extracting(Backend::name).containsExactly("native", "blas");
    }

    @Test
    void enginesShareOneLibrary() throws Exception {
        Backend.Library library = new NativeBackend().open();
        assertThat(new NativeBackend().open()).isSameAs(library);
        assertThat(library.version()).matches("[0-9a-f]{16}");
        assertThat(library.description()).matches("(sse|neon).* on .+ \\(L1d \\d+ KB, L2 \\d+ KB\\)");
    }

    @Test
    void findsTheSetsThatLinuxReports() throws Exception {
        assumeTrue(Binary.platform().startsWith("linux"));
        List<String> flags = List.of(Files.readString(Path.of("/proc/cpuinfo")).split("\\s+"));
        List<String> expected = new ArrayList<>(List.of("native-" + BASELINE, "native-" + BASELINE + "-exact"));
        if (flags.containsAll(List.of("avx2", "fma"))) {
            expected.addAll(List.of("native-avx2", "native-avx2-exact"));
        }
        if (flags.containsAll(List.of("avx512f", "avx512vl", "avx512dq", "avx512bw"))) {
            expected.addAll(List.of("native-avx512", "native-avx512-exact"));
        }
        assertThat(NativeBackend.library().sets()).extracting(IsaKernels::name).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "21.0.1, false",
        "22.0.2, false",
        "25, false",
        "25.0.2, false",
        "25.0.3, true",
        "26, false",
        "26.0.1, true",
        "27, true"
    })
    void arraysArePinnedOnlyWhereThatIsSafe(String version, boolean safe) {
        assertThat(Jni.pinsSafely(Runtime.Version.parse(version))).isEqualTo(safe);
    }

    @Test
    void namesAPlatformWithoutALibrary() {
        assertThatThrownBy(() -> Binary.read("sunos-sparc", "libhimada.so"))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("sunos-sparc");
    }

    @Test
    void leavesNoFileBehindAndLoadsOnlyWhenOpened() throws Exception {
        String output = open(ALLOW, "-Djna.tmpdir=" + temp, "-verbose:class");
        assertThat(output).contains("opened " + BASELINE, "natives.Binary");
        assertThat(output.substring(0, output.indexOf("opening native"))).doesNotContain("natives.Binary");
        assertThat(temp).isEmptyDirectory();
    }

    @Test
    void explainsDeniedNativeAccess() throws Exception {
        assertThat(open(
                        Jdk21.RUNNING ? "--enable-native-access=java.logging" : "--illegal-native-access=deny",
                        "-Djna.tmpdir=" + temp))
                .contains("denies native access", ALLOW);
    }

    @Test
    void explainsAnUnusableTemporaryDirectory() throws Exception {
        Path file = Files.createFile(temp.resolve("not-a-directory"));
        assertThat(open(ALLOW, "-Djna.tmpdir=" + file)).contains("not-a-directory", "-Djna.tmpdir", "noexec");
    }

    private static String open(String... flags) throws Exception {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(flags));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Open.class.getName()));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    /** Opens the back end in a JVM of its own. */
    static final class Open {
        public static void main(String[] args) {
            System.setProperty("java.vm.name", System.getProperty("test.vm.name", System.getProperty("java.vm.name")));
            Backend backend = new NativeBackend();
            System.out.println("opening " + backend.name());
            try {
                System.out.println("opened " + backend.open().description() + (Jni.pins() ? " with pins" : ""));
            } catch (UnavailableException e) {
                System.out.println(e.getMessage() + "; " + e.remedy());
            }
        }
    }

    @Test
    void opensWithoutPinsWhereJniIsChecked() throws Exception {
        assertThat(open(ALLOW, "-Xcheck:jni")).contains("opened").doesNotContain("with pins");
    }

    @Test
    void aRouteThatThisJvmLacksCannotBeForced() throws Exception {
        assertThat(open(ALLOW, "-Xcheck:jni", "-Ddev.himada.native.route=jni"))
                .contains("is 'jni', but this JVM has no such route");
    }

    @Test
    void noOtherJvmThanHotSpotIsAskedToPinArrays() throws Exception {
        assertThat(open(ALLOW, "-Dtest.vm.name=Eclipse OpenJ9 VM"))
                .contains(Jdk21.RUNNING ? "need HotSpot" : "opened")
                .doesNotContain("with pins");
    }
}
