package dev.himada.store;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes the processor and the JVM for a fingerprint, without starting a program. */
public final class Machine {
    private static final List<String> JIT_FLAGS = List.of(
            "TieredCompilation",
            "TieredStopAtLevel",
            "CompilationMode",
            "UseJVMCICompiler",
            "UseAVX",
            "UseSVE",
            "UseFMA",
            "MaxVectorSize",
            "UseSuperWord");

    /** The features that kernels may use. The full list changes with kernel and microcode updates. */
    private static final String FEATURES = "sse.*|avx.*|fma|amx.*|asimd.*|sve.*|i8mm";

    private Machine() {}

    public static Map<String, String> describe() {
        Map<String, String> cpu = cpuInfo();
        Map<String, String> machine = new TreeMap<>();
        machine.put("platform", System.getProperty("os.name") + " " + System.getProperty("os.arch"));
        machine.put("cpu", name(cpu));
        machine.put(
                "features",
                Stream.of(cpu.getOrDefault("flags", cpu.getOrDefault("Features", ""))
                                .split(" "))
                        .filter(feature -> feature.matches(FEATURES))
                        .sorted()
                        .collect(Collectors.joining(" ")));
        machine.put("cores", Integer.toString(Runtime.getRuntime().availableProcessors()));
        machine.put("jdk", System.getProperty("java.vm.name") + " " + System.getProperty("java.vm.version"));
        machine.put("jit", jit());
        return machine;
    }

    /** Returns the processor's name and model, as far as they can be learnt. */
    public static String cpu() {
        return name(cpuInfo());
    }

    private static String name(Map<String, String> cpu) {
        return Stream.of(
                        cpu.get("model name"),
                        cpu.get("cpu family"),
                        cpu.get("model"),
                        cpu.get("CPU implementer"),
                        cpu.get("CPU part"),
                        System.getenv("PROCESSOR_IDENTIFIER"))
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" / "));
    }

    /** Returns whether HotSpot's optimising compiler is known to be at work. */
    public static boolean optimises() {
        String jit = jit() + " ";
        return jit.startsWith("mixed mode")
                && jit.contains("TieredStopAtLevel=4 ")
                && !jit.contains("CompilationMode=quick-only");
    }

    /** Returns the first processor's lines of Linux's {@code /proc/cpuinfo}, or none elsewhere. */
    private static Map<String, String> cpuInfo() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
            return lines.takeWhile(line -> !line.isBlank())
                    .map(line -> line.split(":", 2))
                    .filter(parts -> parts.length == 2)
                    .collect(Collectors.toMap(
                            parts -> parts[0].strip(), parts -> parts[1].strip(), (first, second) -> first));
        } catch (IOException | UncheckedIOException e) {
            return Map.of();
        }
    }

    private static String jit() {
        StringJoiner flags = new StringJoiner(" ");
        flags.add(System.getProperty("java.vm.info", "").split(",", -1)[0]);
        try {
            HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            JIT_FLAGS.forEach(flag -> value(vm, flag).ifPresent(value -> flags.add(flag + "=" + value)));
        } catch (LinkageError | RuntimeException e) {
            // Without jdk.management, the VM's own summary is all there is.
        }
        return flags.toString();
    }

    private static Optional<String> value(HotSpotDiagnosticMXBean vm, String flag) {
        try {
            return Optional.of(vm.getVMOption(flag).getValue());
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }
}
