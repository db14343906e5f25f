import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/**
 * Compiles the C kernels into shared libraries: {@code java NativeBuild.java SOURCES HEADERS OBJECTS RESOURCES TARGETS}.
 * HEADERS holds the headers that {@code formulas} and {@code signatures} write. The targets, joined by commas, are {@code host},
 * {@code sanitized} for the host with ASan and UBSan, and platforms such as {@code linux-aarch64}, which are cross-compiled
 * and fail if their compiler is missing.
 *
 * <p>Each file under {@code SOURCES/kernels} is compiled for each instruction set. Its first line lists its builds, as in
 * {@code // Builds: f32, f64, exact}. There is one for each type. {@code exact} adds one of each for deterministic mode, and
 * {@code exact-if-fused} does so only on sets that have fused multiply-adds. {@code interleaved} is for long chains of arithmetic.
 *
 * <p>The host's compiler is {@code $CC} or else the first of cc, gcc and clang. Without one, or on a platform that has no
 * kernels, this warns and succeeds, and the product runs on its other back ends.
 */
final class NativeBuild {
    private NativeBuild() {}

    private record InstructionSet(String name, boolean fuses, String flags) {}

    /** The processor probe of an architecture, the flags that any of its processors can run, and its sets. */
    private record Architecture(String name, String probe, String baseline, List<InstructionSet> sets) {}

    /** The name of an operating system in the jar, its library file, and the flags that compile and link it. */
    private record Platform(String name, String library, String compile, String link) {}

    private record Target(Platform platform, Architecture architecture, String compiler) {}

    /** A command that makes {@code output} from {@code inputs}. */
    private record Step(List<String> command, List<Path> inputs, Path output) {}

    private record Folders(Path sources, Path headers, Path objects, Path resources) {
        Path library(Platform platform, Architecture architecture) {
            return resources
                    .resolve(platform.name() + "-" + architecture.name())
                    .resolve(platform.library());
        }
    }

    private static final Architecture X86_64 = new Architecture(
            "x86-64",
            "cpu_x86.c",
            "-march=x86-64",
            List.of(
                    new InstructionSet(
                            "avx512", true, "-mavx2 -mfma -mf16c -mavx512f -mavx512vl -mavx512dq -mavx512bw"),
                    new InstructionSet("avx2", true, "-mavx2 -mfma -mf16c"),
                    new InstructionSet("sse", false, "-msse2")));

    private static final Architecture AARCH64 =
            new Architecture("aarch64", "cpu_arm.c", "-march=armv8-a", List.of(new InstructionSet("neon", true, "")));

    /** By the values of {@code os.arch}. */
    private static final Map<String, Architecture> ARCHITECTURES =
            Map.of("amd64", X86_64, "x86_64", X86_64, "aarch64", AARCH64);

    /** The frame limit protects small thread stacks. */
    private static final String OPTIMISED = "-O3 -Wframe-larger-than=18000";

    /** With no C library to link, {@code -z defs} fails the build if the compiler has slipped in a call to one. */
    private static final Platform LINUX =
            new Platform("linux", "libhimada.so", OPTIMISED, "-shared -nostdlib -Wl,-z,defs -Wl,-z,noexecstack");

    private static final Platform MAC =
            new Platform("darwin", "libhimada.dylib", OPTIMISED, "-dynamiclib -install_name @rpath/libhimada.dylib");

    private static final Platform WINDOWS = new Platform("win32", "himada.dll", OPTIMISED, "-shared -s");

    private static final String SANITIZERS = "-fsanitize=address,undefined -fno-sanitize-recover=all";

    private static final Platform SANITIZED =
            new Platform("linux", "libhimada.so", "-O1 -g1 " + SANITIZERS, "-shared " + SANITIZERS);

    /** Linux is built with gcc, because that is what is measured and checked. */
    private static final List<Target> CROSS_TARGETS = List.of(
            new Target(LINUX, X86_64, "x86_64-linux-gnu-gcc"),
            new Target(LINUX, AARCH64, "aarch64-linux-gnu-gcc"),
            new Target(MAC, AARCH64, "zig cc -target aarch64-macos -g0"),
            new Target(WINDOWS, X86_64, "zig cc -target x86_64-windows-gnu -g0"));

    private static final String MARKER = "// Builds: ";
    private static final List<String> TYPES = List.of("f32", "f64", "i8");

    /** Contraction would fuse products where the source does not. */
    private static final String FLAGS = "-std=c11 -ffp-contract=off -ffreestanding -fno-stack-protector -fPIC"
            + " -fno-math-errno -fvisibility=hidden -falign-loops=32 -Wall -Wextra -Werror";

    /** A kernel must be declared with a signature from the table, so that the compiler compares the two. */
    private static final String KERNEL_FLAGS = "-Wmissing-prototypes";

    /**
     * On x86, gcc leaves an unrolled loop's long chains one after another, and they then overflow the processor's scheduler. Clang
     * has no such flag.
     */
    private static final String INTERLEAVING = "-fschedule-insns -Wno-ignored-optimization-argument";

    public static void main(String[] args) throws IOException, InterruptedException {
        Folders folders = new Folders(Path.of(args[0]), Path.of(args[1]), Path.of(args[2]), Path.of(args[3]));
        for (String target : args[4].split(",")) {
            boolean succeeded = switch (target) {
                case "host" -> buildForHost(folders);
                case "sanitized" ->
                    build(
                            "gcc",
                            SANITIZED,
                            Objects.requireNonNull(ARCHITECTURES.get(System.getProperty("os.arch"))),
                            folders);
                default -> crossCompile(target, folders);
            };
            if (!succeeded) {
                System.exit(1);
            }
        }
    }

    private static boolean buildForHost(Folders folders) throws IOException, InterruptedException {
        String os = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        String arch = System.getProperty("os.arch");
        Architecture architecture = ARCHITECTURES.get(arch);
        if (!(os.startsWith("linux") || os.startsWith("mac")) || architecture == null) {
            warn("there are no C kernels for " + os + " on " + arch);
            return true;
        }
        Platform platform = os.startsWith("mac") ? MAC : LINUX;
        Optional<String> compiler = compiler();
        if (compiler.isEmpty()) {
            // A library from earlier sources might not match the Java that calls it.
            Files.deleteIfExists(folders.library(platform, architecture));
            warn("no C compiler was found (install gcc or clang, or point CC at one)");
            return true;
        }
        return build(compiler.get(), platform, architecture, folders);
    }

    private static boolean crossCompile(String name, Folders folders) throws IOException, InterruptedException {
        for (Target target : CROSS_TARGETS) {
            if (name.equals(
                    target.platform().name() + "-" + target.architecture().name())) {
                String program = words(target.compiler()).get(0);
                return isInstalled(program)
                        ? build(target.compiler(), target.platform(), target.architecture(), folders)
                        : fail("the target " + name + " needs " + program + " on the path");
            }
        }
        return fail("there is no target '" + name + "'");
    }

    private static boolean build(String compiler, Platform platform, Architecture architecture, Folders folders)
            throws IOException, InterruptedException {
        Path library = folders.library(platform, architecture);
        Path objects = Files.createDirectories(
                folders.objects().resolve(library.getParent().getFileName()));
        List<Step> compiles = compiles(compiler + " " + platform.compile(), architecture, folders, objects);
        List<Path> inputs = compiles.stream().map(Step::output).toList();
        List<String> link = words(compiler, platform.link());
        inputs.forEach(object -> link.add(object.toString()));
        // A linker may leave other files beside its output, which do not belong in the jar.
        Path linked = objects.resolve(library.getFileName());
        if (!runAll(compiles, objects) || !run(new Step(link, inputs, linked), objects)) {
            return false;
        }
        Files.createDirectories(library.getParent());
        Files.copy(linked, library, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES);
        return true;
    }

    private static boolean fail(String reason) {
        System.out.println("[ERROR] Cannot build the C kernels: " + reason + ".");
        return false;
    }

    private static void warn(String reason) {
        System.out.println("[WARNING] Building without the native back end: " + reason + ".");
    }

    private static Optional<String> compiler() {
        String chosen = System.getenv().getOrDefault("CC", "");
        return (chosen.isBlank() ? Stream.of("cc", "gcc", "clang") : Stream.of(chosen))
                .filter(command -> isInstalled(words(command).get(0)))
                .findFirst();
    }

    private static boolean isInstalled(String program) {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .anyMatch(directory -> Files.isExecutable(Path.of(directory).resolve(program)));
    }

    private static List<Step> compiles(String compiler, Architecture architecture, Folders folders, Path objects)
            throws IOException {
        Path sources = folders.sources();
        boolean zig = compiler.startsWith("zig ");
        // zig has other names for processors, and a target's default is already its baseline.
        String common = String.join(" ", compiler, FLAGS, zig ? "" : architecture.baseline());
        List<Path> headers = Stream.concat(files(sources, ".h").stream(), files(folders.headers(), ".h").stream())
                .toList();
        List<Step> steps = new ArrayList<>();
        for (InstructionSet set : architecture.sets()) {
            // zig turns off each feature that is not named, and 512-bit registers are one of their own.
            String wide = zig && set.name().equals("avx512") ? "-mevex512" : "";
            for (Path kernel : files(sources.resolve("kernels"), ".c")) {
                String file = kernel.getFileName().toString().replace(".c", "");
                List<String> builds = builds(kernel);
                for (String type : builds.stream().filter(TYPES::contains).toList()) {
                    int bits = type.equals("f64") ? 64 : 32;
                    String defines = "-DSET=" + set.name() + " -DTYPE=" + type + " -DBITS=" + bits;
                    List<String> flags = words(common, KERNEL_FLAGS, set.flags(), wide, defines);
                    flags.add("-I" + folders.headers());
                    if (builds.contains("interleaved") && !zig) {
                        // With only 16 registers, the scheduler must also mind them.
                        flags.addAll(words(INTERLEAVING, set.name().equals("avx512") ? "" : "-fsched-pressure"));
                    }
                    String name = String.join("-", file, set.name(), type);
                    steps.add(compile(flags, kernel, headers, objects.resolve(name + ".o")));
                    if (builds.contains("exact") || (set.fuses() && builds.contains("exact-if-fused"))) {
                        flags.add("-DEXACT=1");
                        Path object = objects.resolve(name + "-exact.o");
                        steps.add(compile(flags, kernel, headers, object));
                    }
                }
            }
        }
        List<String> baseline = words(common);
        baseline.add("-I" + folders.headers());
        for (String file : List.of(architecture.probe(), "jni.c", "thunks.c", "guard.c", "code_pages.c")) {
            steps.add(compile(baseline, sources.resolve(file), headers, objects.resolve(file.replace(".c", ".o"))));
        }
        return steps;
    }

    private static List<String> builds(Path kernel) throws IOException {
        String first = Files.readAllLines(kernel).getFirst();
        if (!first.startsWith(MARKER)) {
            throw new IOException(kernel + " must start with a line such as: " + MARKER + "f32, f64");
        }
        return List.of(first.substring(MARKER.length()).split(", "));
    }

    private static Step compile(List<String> compiler, Path source, List<Path> headers, Path object) {
        return new Step(
                Stream.concat(compiler.stream(), Stream.of("-c", source.toString()))
                        .toList(),
                Stream.concat(headers.stream(), Stream.of(source)).toList(),
                object);
    }

    private static boolean runAll(List<Step> steps, Path records) throws InterruptedException, IOException {
        List<Callable<Boolean>> tasks = steps.stream()
                .<Callable<Boolean>>map(step -> () -> run(step, records))
                .toList();
        ExecutorService pool = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
        try {
            boolean succeeded = true;
            for (Future<Boolean> result : pool.invokeAll(tasks)) {
                succeeded &= result.get();
            }
            return succeeded;
        } catch (ExecutionException e) {
            throw new IOException("cannot run the C compiler", e.getCause());
        } finally {
            pool.shutdown();
        }
    }

    /** Runs a step, unless the same command has succeeded since its inputs last changed. */
    private static boolean run(Step step, Path records) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(step.command());
        command.addAll(List.of("-o", step.output().toString()));
        Path lastCommand = records.resolve(step.output().getFileName() + ".command");
        if (Files.exists(lastCommand) && Files.readAllLines(lastCommand).equals(command) && isFresh(step)) {
            return true;
        }
        Files.deleteIfExists(lastCommand);
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        byte[] messages = process.getInputStream().readAllBytes();
        System.out.write(messages);
        if (process.waitFor() != 0) {
            System.out.println("[ERROR] Failed: " + String.join(" ", command));
            return false;
        }
        Files.write(lastCommand, command);
        return true;
    }

    private static boolean isFresh(Step step) throws IOException {
        if (!Files.exists(step.output())) {
            return false;
        }
        FileTime made = Files.getLastModifiedTime(step.output());
        for (Path input : step.inputs()) {
            if (Files.getLastModifiedTime(input).compareTo(made) > 0) {
                return false;
            }
        }
        return true;
    }

    private static List<Path> files(Path root, String suffix) throws IOException {
        try (Stream<Path> walk = Files.walk(root)) {
            return walk.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }

    private static List<String> words(String... texts) {
        return new ArrayList<>(List.of(String.join(" ", texts).strip().split("\\s+")));
    }
}
