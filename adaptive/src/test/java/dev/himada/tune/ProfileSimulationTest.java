package dev.himada.tune;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.himada.AdaptationEvent;
import dev.himada.api.Storage;
import dev.himada.dispatch.Bucket;
import dev.himada.internal.Traits;
import dev.himada.policy.Measurement;
import dev.himada.settings.Setting;
import dev.himada.store.Profile;
import dev.himada.store.ProfileFormat;
import dev.himada.store.ProfileStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What one run saves, and what the next makes of it. Ticks are seconds. */
class ProfileSimulationTest {
    /** The prediction is the wide variant, so only a race or a profile leads to this one. */
    private static final String FASTEST = "opencl-middle";

    @TempDir
    Path home;

    private final Map<String, Traits> variants = Simulation.variants();

    private Simulation start(Map<Setting, String> settings) {
        Map<Setting, String> all = new HashMap<>(Map.of(Setting.PERSIST, "true"));
        all.putAll(settings);
        return new Simulation(home, 1, all, variants, (variant, tick) -> variant.equals(FASTEST) ? 1000 : 1500);
    }

    private Simulation tuned(Map<Setting, String> settings) {
        return start(settings).tune(1000);
    }

    private Simulation tuned() {
        return tuned(Map.of());
    }

    private Path profileOf(Simulation run) {
        return new ProfileStore(home, run.runtime.fingerprint()).file();
    }

    private List<Measurement> savedBy(Simulation run) throws IOException {
        return ProfileFormat.read(profileOf(run)).entries().stream()
                .map(Profile.Entry::race)
                .toList();
    }

    private static String reason(Simulation run) {
        return run.runtime.explain("dot.f32", Storage.HEAP, 1000).reason();
    }

    @Test
    void aSecondStartUsesTheProfileAndRacesOnlyANewVariant() {
        tuned();
        Simulation second = tuned();
        assertThat(second.selected()).isEqualTo(FASTEST);
        assertThat(second.timedOnScratch).isEmpty();
        assertThat(second.events).isEmpty();

        variants.put("opencl-new", new Traits(Traits.Code.NATIVE, 128, 1, false));
        Simulation third = tuned();
        assertThat(third.timedOnScratch).containsOnly("opencl-new", FASTEST);
        assertThat(third.bucket(1000).timings())
                .containsKey("opencl-new")
                .containsEntry("scalar", second.bucket(1000).timings().get("scalar"));
    }

    @Test
    void aFrozenEngineUsesAShippedProfileAndNeverRaces(@TempDir Path otherHome) {
        Simulation frozen = tuned(Map.of(
                Setting.HOME, otherHome.toString(),
                Setting.PROFILE, profileOf(tuned()).toString(),
                Setting.FROZEN, "true"));

        assertThat(frozen.tune(100).run(1000).selected()).isEqualTo(FASTEST);
        assertThat(frozen.bucket(100).state()).isEqualTo(Bucket.State.PREDICTED);
        assertThat(frozen.timedOnScratch).isEmpty();
        assertThat(otherHome).isEmptyDirectory();
    }

    @Test
    void aFrozenEngineKeepsItsWinnersAcrossAnUpgrade() throws IOException {
        JsonNode profile = new ObjectMapper().readTree(profileOf(tuned()).toFile());
        ((ObjectNode) profile.get("backends")).put("opencl", "older");
        Path shipped = Files.writeString(home.resolve("shipped.json"), profile.toString());

        Simulation frozen = tuned(Map.of(Setting.PROFILE, shipped.toString(), Setting.FROZEN, "true"));

        assertThat(frozen.selected()).isEqualTo(FASTEST);
        assertThat(reason(frozen)).startsWith("the fastest");
    }

    @Test
    void aRunWithFewerBackEndsDoesNotCostTheNextItsFastestVariant() {
        tuned();
        Simulation fewer = start(Map.of(Setting.BACKENDS, "scalar"));
        fewer.retune(1000);

        assertThat(fewer.timedOnScratch).containsOnly("scalar");
        assertThat(tuned(Map.of(Setting.FROZEN, "true")).selected()).isEqualTo(FASTEST);
    }

    @Test
    void aPinDoesNotCostTheNextRunItsFastestVariant() {
        assertThat(tuned(Map.of(Setting.PIN, "dot.f32=scalar")).selected()).isEqualTo("scalar");
        assertThat(tuned(Map.of(Setting.FROZEN, "true")).selected()).isEqualTo(FASTEST);
    }

    @Test
    void tuneTakesAgainWhatTheProfileMeasuredUnderLoad() throws IOException {
        Simulation loaded = start(Map.of());
        loaded.loaded = tick -> true;

        assertThat(savedBy(loaded.tune(1000)))
                .singleElement()
                .matches(race -> race.conditions() == Measurement.Conditions.LOADED);
        assertThat(savedBy(tuned())).singleElement().matches(race -> race.conditions() == Measurement.Conditions.QUIET);
    }

    @Test
    void aDamagedProfileIsSetAside() throws IOException {
        Path profile = Files.writeString(profileOf(tuned()), "{\"version\": 1, \"buck");

        assertThat(savedBy(tuned())).hasSize(1);
        assertThat(Path.of(profile + ".damaged-1")).hasContent("{\"version\": 1, \"buck");
    }

    @Test
    void anExplicitTuneRunsWhileHotButIsNotSaved() throws IOException {
        Simulation run = start(Map.of(Setting.THERMAL_POLICY, "cool"));
        run.pressure = tick -> OptionalInt.of(tick < 10 ? 97 : 0);

        assertThat(run.tune(1000).selected()).isEqualTo("scalar");
        assertThat(run.timedOnScratch).contains(FASTEST);
        assertThat(reason(run)).contains("pressure 97");
        assertThat(profileOf(run.run(9))).doesNotExist();

        assertThat(savedBy(run.run(120))).extracting(Measurement::winner).containsExactly(FASTEST);
        assertThat(run.events)
                .extracting(AdaptationEvent::reason)
                .map(reason -> reason.split("\\(")[0])
                .containsExactly("startup", "thermal", "cooled");
    }

    @Test
    void aBackgroundRaceUnderLoadIsSavedOnlyOnceTheLoadHasEnded() throws IOException {
        Simulation run = start(Map.of());
        run.loaded = tick -> tick < 200;

        assertThat(run.run(200).selected()).isEqualTo(FASTEST);
        assertThat(profileOf(run)).doesNotExist();
        assertThat(savedBy(run.run(120)))
                .singleElement()
                .matches(race -> race.conditions() == Measurement.Conditions.QUIET);
    }

    @Test
    void withoutPersistenceNothingIsWritten() {
        assertThat(tuned(Map.of(Setting.PERSIST, "false")).reasons("startup")).hasSize(1);
        assertThat(home).isEmptyDirectory();
    }
}
