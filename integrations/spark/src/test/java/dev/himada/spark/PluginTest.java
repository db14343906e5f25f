package dev.himada.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.apache.spark.SparkConf;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The plugin in local mode, and its settings. */
class PluginTest {
    private static final boolean SEVERAL_PROCESSORS = Runtime.getRuntime().availableProcessors() > 1;

    @TempDir
    Path folder;

    @Test
    void theEngineLivesAsLongAsTheSessionAndTakesItsSettings() throws Exception {
        try (SparkSession spark = Sessions.withPlugin("local[2]", folder)
                .config("spark.task.cpus", 2)
                .config("spark.himada.backends", "scalar")
                .getOrCreate()) {
            assertThat(Probe.countOpenEngines()).isOne();
            int engine = System.identityHashCode(HimadaPlugin.engine());

            assertThat(Probe.tasks(spark, 2).collect())
                    .containsOnly(new Probe(ProcessHandle.current().pid(), engine, 1, SEVERAL_PROCESSORS));
            Probe.awaitEventsFrom(1);
            assertThat(HimadaPlugin.events()).isNotEmpty().allSatisfy(event -> {
                assertThat(event.executorId()).isEqualTo("driver");
                assertThat(event.kernelAfter()).startsWith("scalar");
            });
        }
        assertThat(Probe.countOpenEngines()).isZero();
        assertThat(folder.resolve("himada/adapt.json")).exists();
    }

    @Test
    void withoutThePluginTheEngineStillKeepsToTheTask() throws Exception {
        try (SparkSession spark = Sessions.on("local[2]", folder).getOrCreate()) {
            assertThat(Set.copyOf(Probe.tasks(spark, 4).collect()))
                    .singleElement()
                    .matches(probe -> probe.openEngines() == 1 && !probe.threaded());
        } finally {
            ExecutorEngine.stop();
        }
    }

    @Test
    void aMisspeltSettingStopsTheSession() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Sessions.withPlugin("local[1]", folder)
                        .config("spark.himada.treads", 1)
                        .getOrCreate())
                .withMessage("spark.himada.treads cannot be '1': Himada has no such setting");
    }

    @ParameterizedTest
    @CsvSource({
        "threads, many",
        "frozen, maybe",
        "interval, soon",
        "scratch, big",
        "pin, dot.f32",
        "thermal.policy, hot"
    })
    void aValueThatCannotBeReadIsNamed(String name, String value) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EngineConf.builder(new SparkConf(false).set("spark.himada." + name, value), 1))
                .withMessageStartingWith("spark.himada." + name + " cannot be '" + value + "'");
    }

    @ParameterizedTest
    @CsvSource({"1, 2", "2, 1"})
    void theThreadsSettingOnlyLowersTheCap(String threads, int cores) {
        SparkConf conf =
                new SparkConf(false).set("spark.himada.home", folder.toString()).set("spark.himada.threads", threads);

        try (var engine = EngineConf.builder(conf, cores).start()) {
            assertThat(engine.variants("matmul.f32")).isNotEmpty().noneMatch(name -> name.endsWith("-mt"));
        }
    }

    @Test
    void theDriverKeepsOnlyTheLatestEvents() {
        DriverSide driver = new DriverSide();
        var logger = java.util.logging.Logger.getLogger("dev.himada.spark");
        logger.setUseParentHandlers(false);
        try {
            for (int i = 0; i < 1005; i++) {
                driver.receive(EventMessage.encode("e" + i, event("")));
            }
        } finally {
            logger.setUseParentHandlers(true);
        }

        assertThat(HimadaPlugin.events()).hasSize(1000).startsWith(event("e5")).endsWith(event("e1004"));
    }

    private static EventMessage event(String executor) {
        return new EventMessage(executor, Instant.EPOCH, "dot.f32", "heap:2^10", "scalar", "native-sse", "startup()");
    }

    @ParameterizedTest
    @CsvSource({",3,auto:3", "cuda,3,cuda:3", "cuda:1,3,cuda:1", "cpu,3,cpu", ",GPU-5d2c,cpu", ",,auto"})
    void theEngineTakesTheGpuThatSparkAssigned(String setting, String address, String device) {
        Map<String, ResourceInformation> resources =
                address == null ? Map.of() : Map.of("gpu", new ResourceInformation("gpu", new String[] {address}));
        assertThat(AssignedGpu.device(setting, resources)).isEqualTo(device);
    }

    @Test
    void anExecutorLeavesAloneAGpuThatItCannotIdentify() {
        SparkConf conf =
                new SparkConf(false).set("spark.himada.home", folder.toString()).set("spark.himada.device", "cuda");
        Map<String, ResourceInformation> resources =
                Map.of("gpu", new ResourceInformation("gpu", new String[] {"GPU-5d2c"}));
        PluginContext context = (PluginContext) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {PluginContext.class},
                (proxy, method, arguments) -> method.getName().equals("conf")
                        ? conf
                        : method.getName().equals("resources") ? resources : null);
        ExecutorSide executor = new ExecutorSide();
        try {
            // There is no CUDA here, so the engine could not start if it ignored the assignment.
            executor.init(context, Map.of());
            assertThat(HimadaPlugin.engine().sum(new float[] {1, 2})).isEqualTo(3);
        } finally {
            executor.shutdown();
        }
    }
}
