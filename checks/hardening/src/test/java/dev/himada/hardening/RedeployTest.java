package dev.himada.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Storage;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An application that is deployed and removed again and again, each time in a class loader of its own. */
class RedeployTest {
    @TempDir
    Path folder;

    public static final class Application implements Callable<String> {
        @Override
        public String call() {
            try (AdaptiveEngine engine = AdaptiveEngine.builder()
                            .startupBudget(Duration.ZERO)
                            .start();
                    var unused = engine.span("deploy")) {
                Work.exact(engine, 100, 1);
                engine.tune("dot.f32", Storage.HEAP, 100 * 100);
                Work.exact(engine, 100, 2);
                return engine.explain("dot.f32", Storage.HEAP, 100 * 100).candidates().stream()
                                .anyMatch(one -> one.name().startsWith("native")
                                        && one.nanos().isPresent())
                        ? "native"
                        : "java";
            }
        }
    }

    /** Uses the engine that cannot be closed, as a store does. */
    public static final class Guest implements Callable<String> {
        @Override
        public String call() {
            Work.exact(AdaptiveEngine.shared(), 300, 1);
            return "shared";
        }
    }

    static final class Server {
        public static void main(String[] args) throws Exception {
            List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
            for (int i = 0; i < Integer.parseInt(args[0]); i++) {
                loaders.add(deploy(args[1]));
            }
            for (int i = 0; i < 300 && loaders.stream().anyMatch(loader -> !loader.refersTo(null)); i++) {
                System.gc();
                Thread.sleep(100);
            }
            System.out.println("pinned "
                    + loaders.stream().filter(loader -> !loader.refersTo(null)).count());
            System.out.println("threads "
                    + Thread.getAllStackTraces().keySet().stream()
                            .map(Thread::getName)
                            .sorted()
                            .toList());
        }

        static WeakReference<ClassLoader> deploy(String name) throws Exception {
            List<URL> jars = new ArrayList<>();
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                jars.add(Path.of(entry).toUri().toURL());
            }
            try (var loader = new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
                Thread.currentThread().setContextClassLoader(loader);
                Object application = loader.loadClass(name).getConstructor().newInstance();
                System.out.println("ran " + ((Callable<?>) application).call());
                return new WeakReference<>(loader);
            } finally {
                Thread.currentThread().setContextClassLoader(ClassLoader.getSystemClassLoader());
            }
        }
    }

    /** Soft references, in the JDK's caches and in Jackson's, hold a loader until memory is short. */
    private static final String IMPATIENT = "-XX:SoftRefLRUPolicyMSPerMB=0";

    @ParameterizedTest
    @ValueSource(strings = {"-Dhimada.jmx=true", "-XX:StartFlightRecording"})
    void aLoaderThatUsedTheScalarBackEndIsCollected(String watcher) throws Exception {
        assertThat(new Child(
                                folder,
                                IMPATIENT,
                                watcher,
                                "-Dhimada.backends=scalar",
                                "-Dhimada.thermal.policy=off",
                                "-Dhimada.telemetry.out=telemetry.json")
                        .run(Server.class, "3", Application.class.getName()))
                .contains("ran java", "pinned 0");
    }

    @Test
    void loadersThatUsedTheSharedEngineAreCollected() throws Exception {
        assertThat(new Child(folder).run(Server.class, "8", Guest.class.getName()))
                .contains("ran shared", "pinned 0")
                .doesNotContain("himada-");
    }

    /** Calls the shared engine, waits until it is dormant, and does both again. */
    static final class Sporadic {
        public static void main(String[] args) throws Exception {
            for (int round = 0; round < 2; round++) {
                Work.exact(AdaptiveEngine.shared(), 300, round);
                System.out.println("awake " + hasThread());
                while (hasThread()) {
                    Thread.sleep(100);
                }
            }
            AdaptiveEngine.shared().tune("dot.f32", Storage.HEAP, 100);
            System.out.println("beans "
                    + ManagementFactory.getPlatformMBeanServer().queryNames(new ObjectName("dev.himada:*"), null));
        }

        private static boolean hasThread() {
            return Thread.getAllStackTraces().keySet().stream()
                    .anyMatch(thread -> thread.getName().equals("himada-adapt"));
        }
    }

    @Test
    void aDormantEngineWakesForItsNextCallAndForARequest() throws Exception {
        assertThat(new Child(folder).run(Sporadic.class).lines())
                .containsSubsequence("awake true", "awake true", "beans [dev.himada:type=Engine,id=1]");
    }

    @Test
    void everyDeploymentLoadsTheNativeKernelsAndLeavesNoThread() throws Exception {
        Path chip = Files.createDirectories(folder.resolve("sys/class/hwmon/hwmon0"));
        Files.writeString(chip.resolve("name"), "coretemp\n");
        Files.writeString(chip.resolve("temp1_input"), "45000\n");
        int cycles = Child.FULL ? 50 : 6;

        String printed = new Child(
                        folder,
                        IMPATIENT,
                        "--add-modules=jdk.incubator.vector",
                        "-Doshi.util.sys.path=" + folder.resolve("sys"))
                .run(Server.class, Integer.toString(cycles), Application.class.getName());

        printed.lines().filter(line -> line.matches("(pinned|threads) .*")).forEach(System.out::println);
        assertThat(printed.lines()).filteredOn("ran native"::equals).hasSize(cycles);
        assertThat(printed).doesNotContain("himada-");
    }
}
