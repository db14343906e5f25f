package dev.himada.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import dev.himada.CustomFamily;
import dev.himada.api.Storage;
import dev.himada.engine.Internals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TuningCommandsTest {
    @TempDir
    Path home;

    @Test
    void aProfileIsTunedExportedResetAndImported() throws IOException {
        Path file = home.resolve("shipped.json");
        assertThat(Outcome.of("tune", "--home", home, "--family", "sum.f32", "--quick")
                        .out())
                .contains("Saved 3 buckets");
        assertThat(Outcome.of("profile", "export", "--home", home, file).status())
                .isZero();
        assertThat(Outcome.of("profile", "reset", "--home", home).out()).contains("set aside");
        assertThat(Outcome.of("profile", "show", "--home", home).out()).contains("Nothing is saved");
        assertThat(Outcome.of("profile", "import", "--home", home, file).out()).contains("Imported 3 of 3");
        assertThat(Outcome.of("profile", "show", "--home", home).out()).containsPattern("sum.f32 +heap:2\\^10");

        Files.writeString(file, Files.readString(file).replace("\"cores\" : \"", "\"cores\" : \"9"));
        Outcome.of("profile", "import", "--home", home, file).assertRefused("another machine", "cores", "--force");
        assertThat(Outcome.of("profile", "import", "--home", home, file, "--force")
                        .status())
                .isZero();
        Outcome.of("profile", "import", "--home", home, Files.writeString(file, "[]"))
                .assertRefused("shipped.json", "not a profile");
    }

    @Test
    void showNamesTheOtherProfilesAndAForcedImportIsAnEstimate() throws IOException {
        Path folder = Files.createDirectories(home.resolve("profiles"));
        Path foreign = Files.writeString(
                folder.resolve("foreign.json"),
                Files.readString(Path.of("src/test/resources/formats/v1/profile.json"))
                        .replace("\"cores\" : \"", "\"cores\" : \"\\u001b9"));
        Files.writeString(folder.resolve("cut.json"), "{");
        assertThat(Outcome.of("profile", "show", "--home", home).out())
                .contains("Nothing is saved")
                .containsPattern("cut.json +- +damaged: ")
                .containsPattern("foreign.json +2 +.*cores is ")
                .doesNotContain("\u001b");

        Outcome imported = Outcome.of("profile", "import", "--home", home, foreign, "--force");
        assertThat(imported.out()).contains("marked as estimates");
        assertThat(Outcome.of("profile", "export", "--home", home).out())
                .contains("\"estimated\" : true")
                .doesNotContain("\"estimated\" : false");
        assertThat(Outcome.of("profile", "show", "--home", home).out()).containsPattern("matmul.f32 +\\S+ +24x24x24 ");
    }

    @Test
    void explainNamesTheShapeThatWasAskedForAndTheOneThatWasTimed() {
        assertThat(Outcome.of("explain", "dot", 768, "--home", home).out())
                .contains("dot.f32 at 768, bucket heap:2^10", "at most 1,024 elements")
                .doesNotContain("another shape");
        String out = Outcome.of("explain", "dot", 1000, "--home", home).out();
        assertThat(out).contains("dot.f32 at 1000, bucket heap:2^10");
        // The engine may keep the saved timings, or race the bucket again at the new shape.
        boolean kept = Outcome.of("profile", "show", "--home", home).out().matches("(?s).*heap:2\\^10 +768 .*");
        assertThat(out.contains("The times are for 768, another shape of the same bucket."))
                .isEqualTo(kept);
    }

    @Test
    void explainSaysWhatRunsOnResidentBuffers() {
        assertThat(Outcome.of("explain", "--resident", "matmul", "30x20x10", "--home", home)
                        .out())
                .contains("matmul.f32 at 30x20x10, on resident buffers of", "the only kernel");
        Outcome.of("explain", "--resident", "dot", "768", "--home", home).assertRefused("--resident", "dot.f32");
    }

    @Test
    void explainShowsTimesExclusionsAndAPin() {
        System.setProperty("himada.pin", "dot.f32=scalar");
        System.setProperty("himada.backends", "native");
        try {
            assertThat(Outcome.of("explain", "dot", 768, "--home", home).out())
                    .contains("Runs scalar: pinned", "excluded: left out by himada.backends")
                    .containsPattern("scalar +[0-9.]+ .s +[0-9.]+% +2 +selected");
        } finally {
            System.clearProperty("himada.pin");
            System.clearProperty("himada.backends");
        }
        Outcome.of("explain", "dot", "3x4", "--home", home).assertRefused("2 sides");
        Outcome.of("explain", "dit", 3, "--home", home).assertRefused("dit", "nearest are dot,");
    }

    @Test
    void theDemoMarksWhatIsSimulatedAndLeavesItsEventsInTheLog() {
        assertThat(Outcome.of("demo", "--adapt", "--home", home).out())
                .containsSubsequence(
                        "start-up benchmark", "medians", "SIMULATED heat wave", "SIMULATED slowdown", "adapt-log");
        assertThat(Outcome.of("adapt-log", "--home", home).out())
                .contains("startup(demo, ")
                .containsPattern("median .* sorting +counting")
                .doesNotContainPattern("dot.f32 .* account\\(")
                .doesNotContain("thermal(demo, pressure");
    }

    @Test
    void explainKnowsAFamilyOfTheUsersFromTheProfileAndLeavesThatAlone() throws IOException {
        CustomFamily<IntUnaryOperator> twice = CustomFamily.<IntUnaryOperator, Integer>of(
                        "twice", (size, random) -> kernel -> kernel.applyAsInt(size), Integer::equals)
                .variant("sum", x -> x + x)
                .variant("shift", x -> x << 1);
        Path profile;
        try (AdaptiveEngine engine = AdaptiveEngine.builder()
                .home(home)
                .startupBudget(Duration.ZERO)
                .family(twice)
                .start()) {
            engine.tune("twice", Storage.HEAP, 100);
            engine.tune("sum.f32", Storage.HEAP, 700);
            profile = Internals.of(engine).profileStore().file();
        }
        String saved = Files.readString(profile);
        assertThat(Outcome.of("explain", "twice", 120, "--home", home).out())
                .contains("twice at 120", "sum", "shift", "selected");
        assertThat(Outcome.of("explain", "sum", 900, "--home", home).out())
                .contains("from the profile", "times are for 700");
        assertThat(profile).hasContent(saved);
    }
}
