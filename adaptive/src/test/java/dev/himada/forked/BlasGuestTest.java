package dev.himada.forked;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import dev.himada.Engines;
import dev.himada.Jvm;
import dev.himada.api.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs programs beside a stand-in for OpenBLAS, which can behave as the real one does when it cannot start its threads. */
@EnabledOnOs(OS.LINUX)
class BlasGuestTest {
    private static final String SOURCE = """
            #include <signal.h>
            __attribute__((constructor)) static void start(void) { if (FATAL) raise(SIGINT), raise(SIGTERM); }
            int openblas_get_num_threads(void) { return 2; }
            void cblas_dgemm(void) {}
            void cblas_sgemm(int order, int ta, int tb, int m, int n, int k, float alpha, float *a, int lda, float *b,
                             int ldb, float beta, float *c, int ldc) {
                for (int i = 0; i < m * n; i++) c[i] = k;
            }
            """;

    @TempDir
    Path home;

    static final class Program {
        public static void main(String[] sizes) throws IOException {
            try (AdaptiveEngine engine = Engines.quiet(Path.of(System.getProperty("himada.home")))
                    .backends("native", "blas")
                    .start()) {
                engine.tune("matmul.f32", Storage.HEAP, Long.parseLong(sizes[0]));
                System.out.println("probed "
                        + engine.snapshot().backends().stream()
                                .anyMatch(status -> status.name().equals("blas")));
                engine.backends().forEach(status -> System.out.println(status.detail()));
                System.out.println(
                        "loaded " + Files.readString(Path.of("/proc/self/maps")).contains("libstandin"));
            }
        }
    }

    private String run(boolean fatal, int size, String flag) throws Exception {
        Path source = Files.writeString(home.resolve("standin.c"), SOURCE);
        Path library = home.resolve("libstandin.so");
        Jvm.run(List.of(
                "cc", "-shared", "-fPIC", "-DFATAL=" + (fatal ? 1 : 0), "-o", library.toString(), source.toString()));
        return Jvm.run(
                        home,
                        Program.class,
                        List.of("-XX:TieredStopAtLevel=1", "-Dhimada.blas=" + library, flag),
                        Integer.toString(size))
                .out();
    }

    @Test
    void aLibraryThatEndsItsProcessIsReportedAndNeverLoaded() throws Exception {
        assertThat(run(true, 256, "-Dhimada.threads=2"))
                .contains("probed true", "libstandin.so ended or hung the process", "loaded false");
    }

    @Test
    void aLibraryIsNotLoadedWhereNoCallCouldGain() throws Exception {
        assertThat(run(false, 16, "-Dhimada.threads=2"))
                .contains("probed false", "libstandin.so on 2 threads", "loaded false");
        assertThat(run(false, 256, "-Dhimada.threads=1")).contains("loaded false");
        assertThat(run(false, 256, "-Dhimada.deterministic=true")).contains("probed false", "loaded false");
    }
}
