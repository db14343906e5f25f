package dev.himada.thermal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads from Linux's sysfs what OSHI leaves out. It looks for the processor's sensor in the order that OSHI does. */
final class Sysfs {
    private static final String ACPI = "acpitz";
    private static final List<String> CHIPS = List.of("coretemp", "k10temp", "zenpower", "k8temp", "via-cputemp", ACPI);
    private static final List<String> ZONES = List.of("cpu-thermal", "x86_pkg_temp");

    private static final List<String> AMD_CHIPS = List.of("k10temp", "zenpower");

    /** Zen processors report no limit, and throttle at 90 to 95 °C. */
    private static final double ZEN_LIMIT = 90;

    private final Path root;
    private @Nullable List<Path> counters;

    Sysfs(Path root) {
        this.root = root;
    }

    boolean hasSensor() {
        return Files.isDirectory(root.resolve("class/hwmon/hwmon0"))
                || Files.isDirectory(root.resolve("class/thermal/thermal_zone0"));
    }

    /** Returns the temperature at which the processor is throttled, or NaN if that is not known. */
    double limit() {
        Optional<Path> chip = chip();
        String name = chip.map(folder -> text(folder.resolve("name"))).orElse("");
        double critical = chip.stream()
                .flatMap(folder -> list(folder, "temp\\d+_crit").stream())
                .mapToDouble(Sysfs::celsius)
                .findFirst()
                .orElse(AMD_CHIPS.contains(name) ? ZEN_LIMIT : Double.NaN);
        // A processor's own chip calls its throttling point critical. A thermal zone uses that word for shutting down.
        if (chip.isPresent() && !name.equals(ACPI)) {
            return critical;
        }
        List<Path> zones = list(root.resolve("class/thermal"), "thermal_zone\\d+");
        Optional<Path> zone = chip.isPresent()
                ? preferred(zones, "type", List.of(ACPI))
                : preferred(zones, "type", ZONES).or(() -> zones.stream().findFirst());
        // The zone of a whole package may leave throttling to the zones of its cores.
        Stream<Path> cores =
                zones.stream().filter(other -> text(other.resolve("type")).matches(".*(cpu|core).*"));
        return Stream.concat(
                        Stream.concat(zone.stream(), cores).map(each -> trip(each, "passive")),
                        zone.stream().map(each -> trip(each, "critical")))
                .flatMapToDouble(OptionalDouble::stream)
                .findFirst()
                .orElse(critical);
    }

    /** Returns a zone's highest trip point of a type. A lower passive one only tells the governor to start watching. */
    private static OptionalDouble trip(Path zone, String type) {
        return list(zone, "trip_point_\\d+_type").stream()
                .filter(file -> text(file).equals(type))
                .mapToDouble(file -> celsius(sibling(file, "_type", "_temp")))
                .filter(PressureEstimator::isPlausibleLimit)
                .max();
    }

    /** Returns the sensor labelled Tdie. Where there is one, the first sensor is Tctl, which is up to 27 °C higher. */
    Optional<Path> dieSensor() {
        return chip().stream()
                .flatMap(folder -> list(folder, "temp\\d+_label").stream())
                .filter(label -> text(label).equals("Tdie"))
                .map(label -> sibling(label, "_label", "_input"))
                .findFirst();
    }

    private Optional<Path> chip() {
        return preferred(list(root.resolve("class/hwmon"), "hwmon\\d+"), "name", CHIPS);
    }

    private static Path sibling(Path file, String ending, String other) {
        return file.resolveSibling(file.getFileName().toString().replace(ending, other));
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

    static double celsius(Path file) {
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
