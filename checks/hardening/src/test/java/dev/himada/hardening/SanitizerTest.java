package dev.himada.hardening;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.himada.api.Storage;
import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.conformance.SelfTest;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.Workers;
import dev.himada.kernels.natives.NativeBackend;
import dev.himada.ops.Families;
import dev.himada.ops.FamiliesF32;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The C kernels, built with AddressSanitizer and UBSan, under the conformance checks. */
@EnabledOnOs(OS.LINUX)
class SanitizerTest {
    /** Gives each operand a block of its own from malloc, which the sanitizer surrounds with poison. */
    static final class Program {
        public static void main(String[] args) throws Exception {
            Backend.Library library = new NativeBackend().open();
            if (args.length > 0) {
                overrun(library);
                return;
            }
            int checks = 0;
            try (Workers workers = new Workers(2, null)) {
                SelfTest test = new SelfTest(List.of(library), workers, unused -> true);
                for (Family<?> family : Families.all()) {
                    try (Arena arena = Arena.ofShared();
                            Scratch scratch = Scratch.forChecks(
                                    Storage.OFF_HEAP, (bytes, alignment) -> arena.allocate(bytes, 8))) {
                        for (SelfTest.Result result :
                                test.check(family, scratch, Child.FULL ? Depth.FULL : Depth.QUICK)) {
                            Work.require(result.verdict().failure() == null, result.toString());
                            checks++;
                        }
                    }
                }
            }
            System.out.println(checks + " checks passed");
        }

        /** Has a kernel read past its block, to show that the sanitizer is at work. */
        static void overrun(Backend.Library library) {
            Memory claimed = Memory.of(Arena.global().allocate(400, 8).reinterpret(800), Element.F32);
            library.variants(FamiliesF32.SUM, Workers.NONE)
                    .getFirst()
                    .kernels()
                    .apply(Storage.OFF_HEAP)
                    .reduce(claimed, 0, claimed, 0, 200);
        }
    }

    @Test
    void theKernelsTouchOnlyTheirOperandsAndDoNothingUndefined(@TempDir Path folder) throws Exception {
        Path root = Path.of("../..").toAbsolutePath();
        Path built = Path.of("target/sanitized").toAbsolutePath();
        Child tools = new Child(folder);
        String runtime =
                tools.run(List.of("gcc", "-print-file-name=libasan.so")).strip();
        assumeTrue(Path.of(runtime).isAbsolute(), "gcc has no AddressSanitizer here");
        tools.run(List.of(
                Child.java(),
                root.resolve("build/NativeBuild.java").toString(),
                root.resolve("kernels-native/src/main/c").toString(),
                root.resolve("kernels-native/target/formulas").toString(),
                built.resolve("objects").toString(),
                built.resolve("resources").toString(),
                "sanitized"));

        Child child = new Child(folder, "-Xmx1g");
        child.classPath.addFirst(built.resolve("resources").toString());
        child.environment.put("LD_PRELOAD", runtime);
        // The JVM has its own uses for faults, and does not free all that it has at exit.
        child.environment.put("ASAN_OPTIONS", "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:detect_leaks=0");

        assertThatThrownBy(() -> child.run(Program.class, "overrun")).hasMessageContaining("heap-buffer-overflow");
        assertThat(child.run(Program.class))
                .containsPattern("\\d{3,} checks passed")
                .doesNotContain("runtime error");
    }
}
