package dev.himada.tune;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.internal.Shape;
import dev.himada.internal.Traits;
import dev.himada.policy.Measurement;
import dev.himada.policy.Timing;
import dev.himada.settings.Setting;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeatSimulationTest {
    @TempDir
    Path home;

    private final Map<String, Double> times =
            new HashMap<>(Map.of("opencl-wide", 1000.0, "opencl-middle", 1500.0, "opencl-narrow", 3000.0));

    private Simulation machine(Map<Setting, String> settings) {
        Simulation run = Simulation.tuned(home, 1, settings, (variant, tick) -> times.get(variant));
        run.noise = 0;
        return run;
    }

    private static Simulation at(Simulation run, int pressure, int ticks) {
        run.pressure = tick -> pressure < 0 ? OptionalInt.empty() : OptionalInt.of(pressure);
        return run.run(ticks);
    }

    @ParameterizedTest
    @CsvSource({
        "balanced, 50, opencl-wide",
        "balanced, 51, opencl-middle",
        "performance, 89, opencl-wide",
        "performance, 90, opencl-middle",
        "cool, 51, scalar",
        "off, 100, opencl-wide",
        "balanced, -1, opencl-wide"
    })
    void eachPolicyHasItsThresholdAndItsChoice(String policy, int pressure, String expected) {
        assertThat(at(machine(Map.of(Setting.THERMAL_POLICY, policy)), pressure, 2)
                        .selected())
                .isEqualTo(expected);
    }

    @Test
    void theMaximumSlowdownIsASetting() {
        assertThat(at(machine(Map.of(Setting.THERMAL_SLOWDOWN, "3.5")), 80, 1).selected())
                .isEqualTo("opencl-narrow");
    }

    @Test
    void aPinOutranksHeat() {
        assertThat(at(machine(Map.of(Setting.PIN, "dot.f32=opencl-wide")), 100, 2)
                        .selected())
                .isEqualTo("opencl-wide");
    }

    @Test
    void givesAStepBackAfterThreeCoolTicksAndAllAfterThirtyUnknownOnes() {
        Simulation run = at(machine(Map.of()), 60, 1);
        assertThat(at(run, 29, 2).selected()).isEqualTo("opencl-middle");
        assertThat(at(run, 29, 1).selected()).isEqualTo("opencl-wide");
        assertThat(at(at(run, 80, 1), -1, 29).selected()).isEqualTo("opencl-middle");
        assertThat(at(run, -1, 1).selected()).isEqualTo("opencl-wide");
        assertThat(run.reasons("cooled")).hasSize(2).last().asString().contains("unknown");
    }

    @Test
    void noiseAroundEitherThresholdDoesNotFlap() {
        Random random = new Random(7);
        Simulation run = machine(Map.of());
        run.pressure = tick -> OptionalInt.of((tick < 500 ? 42 : 22) + random.nextInt(17));
        run.run(1000);
        assertThat(run.reasons("thermal")).hasSize(1);
        assertThat(run.reasons("cooled")).hasSize(1);
    }

    /** The saved winner makes the limit on a cooler variant's time tighter than it is among the variants that are ready. */
    @Test
    @Timeout(60)
    void aHotBucketWhoseSavedWinnerIsNotReadyLeavesTheTunerIdle() {
        Map<String, Traits> variants = Map.of(
                "opencl-vector", new Traits(Traits.Code.VECTOR_API, 1024, 1, false),
                "opencl-wide", new Traits(Traits.Code.NATIVE, 512, 1, false),
                "opencl-middle", new Traits(Traits.Code.NATIVE, 256, 1, false));
        Simulation run =
                at(new Simulation(home, 1, Map.of(Setting.FROZEN, "true"), variants, (variant, tick) -> 1000), 80, 1);
        Map<String, Timing> timings = Map.of(
                "opencl-vector", new Timing(500, 0, false),
                "opencl-wide", new Timing(1000, 0, false),
                "opencl-middle", new Timing(2000, 0, false));
        run.runtime
                .context()
                .router()
                .record(
                        run.bucket(1000),
                        new Measurement(
                                Shape.vector(1000), timings, "opencl-vector", false, Measurement.Conditions.QUIET));

        assertThat(at(run, 80, 100).selected()).isEqualTo("opencl-middle");
        assertThat(at(run, 0, 100).selected()).isEqualTo("opencl-vector");
    }

    /** A processor of sixteen cores, whose pressure moves an eighth of the way each tick to where its busy cores would settle it. */
    private static final class HeatingProcessor {
        final Simulation run;
        final List<Integer> threads = new ArrayList<>();
        final List<Integer> pressures = new ArrayList<>();
        double ambient;
        private double pressure;

        HeatingProcessor(Path home, long seed, double perCore) {
            Traits one = new Traits(Traits.Code.NATIVE, 512, 1, false);
            run = new Simulation(
                    home,
                    seed,
                    Map.of(),
                    Map.of("opencl-wide", one, Simulation.THREADED, one.withThreads(16)),
                    (variant, tick) -> 100 + 1000.0 / Simulation.threads(variant, 16));
            run.program = tick -> Map.of(1 << 22, 0.9);
            Random random = new Random(seed);
            run.pressure = tick -> {
                threads.add(Simulation.threads(run.selected(1 << 22), 16));
                pressure += (ambient + perCore * threads.getLast() - pressure) / 8;
                pressures.add((int) Math.max(0, pressure + 1.5 * random.nextGaussian()));
                return OptionalInt.of(pressures.getLast());
            };
        }

        long changes(int from) {
            return IntStream.range(from, threads.size())
                    .filter(i -> !threads.get(i).equals(threads.get(i - 1)))
                    .count();
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 3.7, 12", "2, 3.7, 12", "1, 5.5, 8", "2, 5.5, 8"})
    @Execution(ExecutionMode.CONCURRENT)
    void backsOffAsFarAsThePressureAsksAndComesBackInSteps(long seed, double perCore, int sustainable) {
        HeatingProcessor cpu = new HeatingProcessor(home, seed, perCore);
        cpu.run.run(900);
        assertThat(cpu.threads.getLast()).isBetween(sustainable * 2 / 3, sustainable);
        assertThat(cpu.pressures.subList(60, 900)).allMatch(pressure -> pressure <= 55);
        assertThat(cpu.changes(60)).isLessThanOrEqualTo(2);

        cpu.ambient = -70;
        cpu.run.run(120);
        assertThat(cpu.threads.subList(900, 1020)).isSorted().contains(12).endsWith(16);
    }

    /** Eight threads are too hot and six are cool, so the engine tries eight ever more rarely. */
    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aProcessorWithNoSteadyStateDoesNotFlap() {
        HeatingProcessor cpu = new HeatingProcessor(home, 1, 16);
        cpu.ambient = -72;
        cpu.run.run(3600);
        assertThat(cpu.changes(600)).isLessThanOrEqualTo(10);
    }

    @Test
    void heatThatTakesAMinuteToReturnAlsoLengthensTheWait() {
        Simulation run = at(at(machine(Map.of()), 60, 1), 0, 3);
        at(at(at(at(run, 0, 60), 60, 1), 0, 24), 0, 60);
        assertThat(run.selected()).isEqualTo("opencl-wide");
        assertThat(at(at(run, 60, 1), 0, 191).selected()).isEqualTo("opencl-middle");
        assertThat(at(run, 0, 1).selected()).isEqualTo("opencl-wide");
    }

    @Test
    void driftWaitsUntilItIsCool() {
        Simulation run = at(at(machine(Map.of()), 0, 5), 80, 1);
        times.put("opencl-wide", 5000.0);
        assertThat(at(run, 80, 1000).races()).isZero();
        assertThat(at(run, 0, 45).selected()).isEqualTo("opencl-middle");
        assertThat(run.reasons("online")).hasSize(1);
    }
}
