package dev.himada.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.AdaptiveEngine;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    private static Settings settings(
            Map<Setting, String> built, Map<String, String> system, Map<String, String> environment) {
        Properties properties = new Properties();
        properties.putAll(system);
        return new Settings(new SettingSources(built, properties, environment), List.of());
    }

    @Test
    void theBuilderBeatsAPropertyWhichBeatsAVariable() {
        var property = Map.of("himada.interval", "2s");
        var variable = Map.of("HIMADA_INTERVAL", "250ms");
        assertThat(settings(Map.of(Setting.INTERVAL, "PT3S"), property, variable).interval)
                .hasSeconds(3);
        assertThat(settings(Map.of(), property, variable).interval).hasSeconds(2);
        assertThat(settings(Map.of(), Map.of(), variable).interval).hasMillis(250);
        assertThat(settings(Map.of(), Map.of(), Map.of()).interval).hasSeconds(1);
    }

    @Test
    void theHomeFallsBackToHwdnaThenToTheUsersHome() {
        var user = Map.of("user.home", "u");
        assertThat(settings(Map.of(), user, Map.of("HWDNA_HOME", "h")).home).endsWithRaw(Path.of("h", ".himada"));
        assertThat(settings(Map.of(), user, Map.of()).home).endsWithRaw(Path.of("u", ".himada"));
    }

    @Test
    void scratchIsAtMostAnEighthOfTheHeap() {
        assertThat(settings(Map.of(Setting.SCRATCH, "2MB"), Map.of(), Map.of()).scratchBytes)
                .isEqualTo(2 << 20);
        assertThat(settings(Map.of(Setting.SCRATCH, "900g"), Map.of(), Map.of()).scratchBytes)
                .isEqualTo(Runtime.getRuntime().maxMemory() / 8);
    }

    @ParameterizedTest
    @CsvSource({
        "himada.interval, 5, with a unit",
        "himada.interval, -1s, with a unit",
        "himada.threads, 0, a whole number from 1",
        "himada.threads, 1.5, a whole number from 1",
        "himada.backends, natve, 'scalar, vector, native'",
        "himada.pin, dot.f32, FAMILY=VARIANT",
        "himada.scratch, lots, such as 256m",
        "himada.startup.wait, yes, true or false"
    })
    void aBadValueNamesTheSettingAndWhatIsAllowed(String name, String value, String allowed) {
        assertThatThrownBy(() -> settings(Map.of(), Map.of(name, value), Map.of()))
                .hasMessageContainingAll(name, value, allowed);
    }

    @Test
    void aPinOfAnUnknownFamilyOrBackEndFailsAtStart() {
        assertThatThrownBy(
                        () -> AdaptiveEngine.builder().pin("dott.f32", "scalar").start())
                .hasMessageContainingAll("himada.pin", "dott.f32", "dot.f32");
        assertThatThrownBy(() -> AdaptiveEngine.builder().pin("dot.f32", "fast").start())
                .hasMessageContainingAll("himada.pin", "fast", "native");
    }
}
