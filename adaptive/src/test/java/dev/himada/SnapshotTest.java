package dev.himada;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.himada.api.Storage;
import dev.himada.store.Telemetry;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import javax.management.JMX;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotTest {
    @TempDir
    Path home;

    private static void sum(AdaptiveEngine engine, int length, int calls) {
        for (int i = 0; i < calls; i++) {
            engine.sum(new float[length]);
        }
    }

    @Test
    void callsAreCountedAcrossASwitchAndFromAReset() {
        try (AdaptiveEngine engine = Engines.quiet(home).start()) {
            engine.pause();
            sum(engine, 700, 5);
            Snapshot early = engine.snapshot();
            engine.tune();
            sum(engine, 700, 3000);
            sum(engine, 70, 1);

            Snapshot later = engine.snapshot();
            assertThat(early.families().get("sum.f32").calls()).isEqualTo(5);
            assertThat(later.families()).containsOnlyKeys("sum.f32");
            assertThat(later.families().get("sum.f32").calls()).isEqualTo(3006);
            assertThat(later.families().get("sum.f32").time()).isPositive();
            assertThat(later.buckets()).extracting(Snapshot.Bucket::shape).containsExactly("700", "70");
            assertThat(later.buckets().getFirst().selected()).isEqualTo(engine.selectedName("sum.f32", 700));
            assertThat(later.decisions()).anyMatch(event -> event.reason().startsWith("startup("));
            assertThat(later.backends()).extracting(BackendStatus::name).contains("scalar", "native");
            assertThat(later.races()).isPositive();
            assertThat(later.tuningTime()).isPositive();

            engine.resetSnapshot();
            sum(engine, 70, 2);
            Snapshot fresh = engine.snapshot();
            assertThat(fresh.buckets()).extracting(Snapshot.Bucket::calls).containsExactly(0L, 2L);
            assertThat(fresh.decisions()).isEmpty();
            assertThat(fresh.tuningTime()).isZero();
        }
    }

    @Test
    void checkingAUsersVariantCountsAsTuning() {
        CustomFamily<IntUnaryOperator> twice = CustomFamily.<IntUnaryOperator, Integer>of(
                        "twice", (size, random) -> kernel -> kernel.applyAsInt(size), Integer::equals)
                .variant("sum", x -> x + x)
                .variant("shift", x -> x << 1);
        try (AdaptiveEngine engine = Engines.quiet(home)
                .frozen(true)
                .family(twice)
                .pin("twice", "shift")
                .start()) {
            engine.tune("twice", Storage.HEAP, 100);
            Snapshot snapshot = engine.snapshot();
            assertThat(snapshot.races()).isZero();
            assertThat(snapshot.tuningTime()).isPositive();
            assertThat(snapshot.buckets().getFirst().savedOverFirstChoice())
                    .isEqualTo(snapshot.tuningTime().negated());
        }
    }

    @Test
    void theBeanShowsTheSameUntilTheEngineIsClosed() throws Exception {
        var server = ManagementFactory.getPlatformMBeanServer();
        ObjectName engines = new ObjectName("dev.himada:type=Engine,*");
        Set<ObjectName> others = server.queryNames(engines, null);
        ObjectName name;
        try (AdaptiveEngine engine = Engines.quiet(home).backends("scalar").start()) {
            sum(engine, 700, 4);
            engine.tune();
            name = server.queryNames(engines, null).stream()
                    .filter(one -> !others.contains(one))
                    .findAny()
                    .orElseThrow();
            EngineMXBean bean = JMX.newMXBeanProxy(server, name, EngineMXBean.class);

            assertThat(bean.getCalls()).containsExactly(entry("sum.f32", 4L));
            assertThat(bean.getSelections()).containsExactly(entry("sum.f32 heap:2^10", "scalar"));
            assertThat(bean.getBackends().get("native")).startsWith("missing: ");
            assertThat(bean.getDecisions()).singleElement().asString().contains("startup(");
            bean.reset();
            assertThat(engine.snapshot().families()).isEmpty();
        }
        assertThat(server.isRegistered(name)).isFalse();
    }

    @Test
    void telemetryIsWrittenAtCloseEvenByAnInterruptedThread() throws IOException {
        Path file = home.resolve("new/telemetry.json");
        try (AdaptiveEngine engine = Engines.quiet(home).telemetryOut(file).start()) {
            sum(engine, 700, 4);
            Thread.currentThread().interrupt();
        }
        assertThat(Thread.interrupted()).isTrue();
        assertThat(Telemetry.read(file)).containsExactly(new Telemetry.Use("sum.f32", Storage.HEAP, "700", 4));
        assertThatThrownBy(() -> Engines.quiet(home).telemetryOut(home).start())
                .hasMessageContaining("himada.telemetry.out");
    }

    @Test
    void telemetryIsWrittenAtExitIfTheEngineIsNeverClosed() throws Exception {
        Path file = home.resolve("telemetry.json");
        Jvm.run(home, Forgetful.class, List.of("-Dhimada.telemetry.out=" + file));
        assertThat(Telemetry.read(file)).extracting(Telemetry.Use::calls).containsExactly(7L);
    }

    static final class Forgetful {
        public static void main(String[] args) {
            sum(AdaptiveEngine.shared(), 100, 7);
        }
    }
}
