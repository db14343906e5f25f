package dev.himada.thermal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads from Linux's sysfs what OSHI leaves out. It looks for the processor's sensor in the order that OSHI does. */
final class Sysfs {
    private static final List<String> CHIPS =
            List.of("coretemp", "k10temp", "zenpower", "k8temp", "via-cputemp", "acpitz");
    private static final List<String> ZONES = List.of("cpu-thermal", "x86_pkg_temp");

    private final Path root;
    private @Nullable List<Path> counters;

    Sysfs(Path root) {
        this.root = root;
    }

    boolean hasSensor() {
        return Files.isDirectory(root.resolve("class/hwmon/hwmon0"))
                || Files.isDirectory(root.resolve("class/thermal/thermal_zone0"));
    }

    /** Returns the critical temperature of the processor's sensor, or NaN. */
    double limit() {
        Optional<Path> chip = preferred(list(root.resolve("class/hwmon"), "hwmon\\d+"), "name", CHIPS);
        if (chip.isPresent()) {
            return list(chip.get(), "temp\\d+_crit").stream()
                    .mapToDouble(Sysfs::celsius)
                    .findFirst()
                    .orElse(Double.NaN);
        }
        List<Path> zones = list(root.resolve("class/thermal"), "thermal_zone\\d+");
        return preferred(zones, "type", ZONES).or(() -> zones.stream().findFirst()).stream()
                .flatMap(zone -> list(zone, "trip_point_\\d+_type").stream())
                .filter(type -> text(type).equals("critical"))
                .mapToDouble(type -> celsius(
                        type.resolveSibling(type.getFileName().toString().replace("_type", "_temp"))))
                .findFirst()
                .orElse(Double.NaN);
    }

    /** Returns the sum of every core's and package's throttle count. */
    long throttles() {
        if (counters == null) {
            counters = list(root.resolve("devices/system/cpu"), "cpu\\d+").stream()
                    .flatMap(cpu -> list(cpu.resolve("thermal_throttle"), "(core|package)_throttle_count").stream())
                    .toList();
        }
        return counters.stream().mapToLong(file -> number(file).orElse(0)).sum();
    }

    private static Optional<Path> preferred(List<Path> folders, String file, List<String> names) {
        return names.stream()
                .flatMap(name -> folders.stream()
                        .filter(folder -> text(folder.resolve(file)).equals(name)))
                .findFirst();
    }

    /** Lists in the order of the numbers in the names. */
    private static List<Path> list(Path folder, String pattern) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.getFileName().toString().matches(pattern))
                    .sorted(Comparator.comparingInt(
                                    (Path file) -> file.toString().length())
                            .thenComparing(Path::toString))
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            return List.of();
        }
    }

    private static double celsius(Path file) {
        OptionalLong millidegrees = number(file);
        return millidegrees.isPresent() ? millidegrees.getAsLong() / 1000.0 : Double.NaN;
    }

    private static OptionalLong number(Path file) {
        try {
            return OptionalLong.of(Long.parseLong(text(file)));
        } catch (NumberFormatException e) {
            return OptionalLong.empty();
        }
    }

    private static String text(Path file) {
        try {
            return Files.readString(file).strip();
        } catch (IOException e) {
            return "";
        }
    }
}
