package dev.himada.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.api.Storage;
import dev.himada.internal.Shape;
import dev.himada.policy.Measurement;
import dev.himada.policy.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfileStoreTest {
    private static final Map<String, String> MACHINE = Map.of("cpu", "one", "cores", "2");
    private static final Fingerprint HERE = new Fingerprint(MACHINE, Map.of("scalar", "1", "native", "a"));

    @TempDir
    Path home;

    private final List<String> notes = new ArrayList<>();

    private static Profile.Entry entry(String family, String... variants) {
        Map<String, Timing> timings = new HashMap<>();
        Stream.of(variants).forEach(name -> timings.put(name, new Timing(12.5, 0.25, false)));
        return new Profile.Entry(
                family,
                Storage.HEAP,
                "heap:2^10",
                new Measurement(Shape.vector(768), timings, variants[0], false, Measurement.Conditions.QUIET),
                Instant.EPOCH);
    }

    @Test
    void mergesWhatSeveralEnginesSave() throws IOException {
        ProfileStore store = new ProfileStore(home, HERE);
        store.save(List.of(entry("dot.f32", "native-sse", "scalar")), notes::add);
        new ProfileStore(home, new Fingerprint(MACHINE, Map.of("scalar", "1", "vector", "v")))
                .save(List.of(entry("dot.f32", "vector-128"), entry("sum.f32", "scalar")), notes::add);
        assertThat(ProfileStore.load(store.file(), HERE).profile().entries())
                .containsExactly(entry("dot.f32", "vector-128", "native-sse", "scalar"), entry("sum.f32", "scalar"));
        assertThat(notes).isEmpty();
    }

    @Test
    void aNewBackEndVersionVoidsOnlyItsOwnTimings() throws IOException {
        new ProfileStore(home, HERE).save(List.of(entry("dot.f32", "native-sse", "scalar")), notes::add);
        Fingerprint upgraded = new Fingerprint(MACHINE, Map.of("scalar", "1", "native", "b"));
        ProfileStore store = new ProfileStore(home, upgraded);
        assertThat(ProfileStore.load(store.file(), upgraded).problem())
                .get()
                .asString()
                .contains("stale", "native");
        store.save(List.of(), notes::add);
        assertThat(Path.of(store.file() + ".stale-1")).content().contains("native-sse");
        assertThat(ProfileStore.load(store.file(), upgraded)
                        .profile()
                        .entries()
                        .getFirst()
                        .race()
                        .timings())
                .containsOnlyKeys("scalar");
    }

    @Test
    void aForeignProfileSaysHowItDiffers() throws IOException {
        ProfileStore store = new ProfileStore(home, HERE);
        store.save(List.of(entry("dot.f32", "scalar")), notes::add);
        var loaded = ProfileStore.load(store.file(), new Fingerprint(Map.of("cpu", "one", "cores", "8"), Map.of()));
        assertThat(loaded.profile().entries()).isEmpty();
        assertThat(loaded.problem()).get().asString().contains("foreign", "cores is '2' there but '8' here");
    }

    @ParameterizedTest
    @CsvSource({
        "12.5, -1, nanos",
        "12.5, 1e1000010000000, exponent",
        "768, 0, shape",
        "HEAP, DISK, DISK",
        "'\"version\" : 1', '\"version\" : 9', version 9"
    })
    void aDamagedProfileNamesWhatIsWrong(String good, String bad, String cause) throws IOException {
        ProfileStore store = new ProfileStore(home, HERE);
        store.save(List.of(entry("dot.f32", "scalar")), notes::add);
        Files.writeString(store.file(), Files.readString(store.file()).replace(good, bad));
        assertThat(ProfileStore.load(store.file(), HERE).problem())
                .get()
                .asString()
                .contains("damaged", cause);
    }

    @Test
    void aProductThatTheFirstReleaseSavedAsWideMovesToTheBucketOfItsShape() throws IOException {
        ProfileStore store = new ProfileStore(home, HERE);
        Files.createDirectories(store.file().getParent());
        Files.write(store.file(), ProfileFormat.write(new Profile(HERE, List.of(wide(new Shape(1, 4096, 4096))))));

        store.save(List.of(wide(new Shape(64, 512, 512))), note -> {});

        assertThat(ProfileStore.load(store.file(), HERE).profile().entries())
                .extracting(entry -> entry.bucket() + " " + entry.race().shape().m() + " "
                        + entry.race().timings().keySet())
                .containsExactly("heap:one-row:2^24 1 [scalar]", "heap:wide:2^24 64 [scalar]");
    }

    private static Profile.Entry wide(Shape shape) {
        return new Profile.Entry(
                "matmul.f32",
                Storage.HEAP,
                "heap:wide:2^24",
                new Measurement(
                        shape,
                        Map.of("scalar", new Timing(5, 0, false)),
                        "scalar",
                        false,
                        Measurement.Conditions.QUIET),
                Instant.EPOCH);
    }
}
