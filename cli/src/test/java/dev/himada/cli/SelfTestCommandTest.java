package dev.himada.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.engine.EngineRuntime;
import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.Variant;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.Families;
import dev.himada.tools.terminal.Shell;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SelfTestCommandTest {
    @TempDir
    Path home;

    @Test
    void namesTheBackEndsAndTheVariantsThatPassed() {
        Outcome outcome = Outcome.of("selftest", "--home", home, "--quick", "--family=dot.f32", "--variant=^scalar$");
        assertThat(outcome.status()).as(outcome.err()).isZero();
        assertThat(outcome.out()).contains("Tried scalar: ", " native: ", " vector: ");
        assertThat(outcome.out().lines()).last().isEqualTo("All 3 checks passed, on scalar");
        assertThat(outcome.err()).contains("1/1 dot.f32");
    }

    @Test
    void listsEachFailureAndExitsWithOne() {
        SelfTestCommand command = new SelfTestCommand() {
            @Override
            List<Backend.Library> libraries(EngineRuntime core) {
                return List.of(new Subtracting(core.libraries().getFirst()));
            }
        };
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] args = {"--home=" + home, "--quick", "--family=add.f32", "--variant=^scalar$"};
        assertThat(Shell.execute(command, new PrintWriter(out), new PrintWriter(err), args))
                .isEqualTo(1);
        assertThat(out.toString().lines().filter(line -> line.startsWith("FAILED scalar: add.f32")))
                .as(out.toString())
                .hasSize(3);
        assertThat(err.toString()).contains("3 of 3 checks failed");
    }

    @Test
    void doesNotPassWhenNothingWasChecked() {
        Outcome outcome = Outcome.of("selftest", "--home", home, "--family=dot.f32", "--variant=absent");
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains("no variant here matches 'absent'");
    }

    @Test
    void refusesBadFilters() {
        Outcome.of("selftest", "--home", home, "--variant=(").assertRefused("not a regular expression");
        Outcome.of("selftest", "--home", home, "--family=absent").assertRefused("absent");
    }

    private record Subtracting(Backend.Library scalar) implements Backend.Library {
        @Override
        public String description() {
            return "subtracts, whatever it is asked";
        }

        @Override
        public String version() {
            return "1";
        }

        @Override
        @SuppressWarnings("unchecked") // It is asked only for additions, whose kernels have the same type.
        public <K> List<Variant<K>> variants(Family<K> family, Workers workers) {
            return scalar.variants((Family<K>) Families.named("subtract.f32"), workers);
        }
    }
}
