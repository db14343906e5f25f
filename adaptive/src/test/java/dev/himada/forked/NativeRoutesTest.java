package dev.himada.forked;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.Jvm;
import dev.himada.TestBackend;
import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.conformance.Conformance;
import dev.himada.internal.memory.Element;
import dev.himada.ops.Families;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Native kernels on arrays are called through JNI at first and through downcalls later. Both must be right. */
class NativeRoutesTest {
    public static final class Program {
        public static void main(String[] args) throws MismatchException {
            for (Family<?> family : Families.all()) {
                if (family.element() != Element.I8
                        && (family.element() == Element.F32 || Families.core().contains(family))) {
                    check(family);
                }
            }
            System.out.println("all agree");
        }

        private static <K> void check(Family<K> family) throws MismatchException {
            Conformance.verify(family, TestBackend.kernel("native", family), Storage.HEAP, Depth.QUICK);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Ddev.himada.jni.calls=0", "-Ddev.himada.jni.calls=2000000000", "-Xcheck:jni"})
    void everyFamilyMatchesItsReference(String flag, @TempDir Path home) throws Exception {

        assertThat(Jvm.run(home, Program.class, List.of(flag, "-XX:TieredStopAtLevel=1"))
                        .out())
                .contains("all agree");
    }
}
