package dev.himada.store;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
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
    private static final Pattern FEATURES = Pattern.compile("sse.*|avx.*|fma|amx.*|asimd.*|sve.*|i8mm");

    private Machine() {}

    public static Map<String, String> describe() {
        Map<String, String> cpu = cpuInfo();
        Map<String, String> machine = new TreeMap<>();
        machine.put("platform", System.getProperty("os.name") + " " + System.getProperty("os.arch"));
        machine.put("cpu", name(cpu));
        Set<String> features = new TreeSet<>();
        for (String feature :
                cpu.getOrDefault("flags", cpu.getOrDefault("Features", "")).split(" ", -1)) {
            if (FEATURES.matcher(feature).matches()) {
                features.add(feature);
            }
        }
        machine.put("features", String.join(" ", features));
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
        Map<String, String> cpu = new HashMap<>();
        try (BufferedReader lines = Files.newBufferedReader(Path.of("/proc/cpuinfo"))) {
            for (String line = lines.readLine(); line != null && !line.isBlank(); line = lines.readLine()) {
                String[] parts = line.split(":", 2);
                if (parts.length == 2) {
                    cpu.putIfAbsent(parts[0].strip(), parts[1].strip());
                }
            }
            return cpu;
        } catch (IOException e) {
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
