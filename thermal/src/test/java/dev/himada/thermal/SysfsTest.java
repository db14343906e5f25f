package dev.himada.thermal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SysfsTest {
    @TempDir
    Path root;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text + "\n");
    }

    @Test
    void takesTheLimitOfTheProcessorsChipNotOfADisks() throws IOException {
        write("class/hwmon/hwmon0/name", "nvme");
        write("class/hwmon/hwmon0/temp1_crit", "84850");
        write("class/hwmon/hwmon1/name", "coretemp");
        write("class/hwmon/hwmon1/temp10_crit", "90000");
        write("class/hwmon/hwmon1/temp1_crit", "105000");
        assertThat(new Sysfs(root).limit()).isEqualTo(105);
    }

    private void zone(int number, String type, String... trips) throws IOException {
        String zone = "class/thermal/thermal_zone" + number;
        write(zone + "/type", type);
        for (int i = 0; i < trips.length; i++) {
            write(zone + "/trip_point_" + i + "_type", trips[i].split("=")[0]);
            write(zone + "/trip_point_" + i + "_temp", trips[i].split("=")[1] + "000");
        }
    }

    @Test
    void prefersThePassiveTripPoint() throws IOException {
        zone(0, "soc-thermal", "passive=75", "passive=85", "critical=115");
        assertThat(new Sysfs(root).limit()).isEqualTo(85);
    }

    @Test
    void takesThePassiveTripPointOfTheCoresIfThePackageHasNone() throws IOException {
        zone(0, "package-thermal", "critical=115");
        zone(1, "gpu-thermal", "passive=70");
        zone(2, "bigcore0-thermal", "passive=85", "critical=115");
        assertThat(new Sysfs(root).limit()).isEqualTo(85);
    }

    @Test
    void fallsBackToTheCriticalTripPoint() throws IOException {
        zone(0, "cpu-thermal", "passive=0", "critical=95");
        assertThat(new Sysfs(root).limit()).isEqualTo(95);
    }

    @Test
    void anAcpiChipHasTheTripPointsOfItsZone() throws IOException {
        write("class/hwmon/hwmon0/name", "acpitz");
        write("class/hwmon/hwmon0/temp1_crit", "119000");
        zone(0, "acpitz", "critical=119", "passive=95");
        assertThat(new Sysfs(root).limit()).isEqualTo(95);
    }

    @Test
    void anEarlyRyzenIsJudgedByItsDie() throws IOException {
        write("class/hwmon/hwmon0/name", "k10temp");
        write("class/hwmon/hwmon0/temp1_label", "Tctl");
        write("class/hwmon/hwmon0/temp1_input", "87000");
        write("class/hwmon/hwmon0/temp2_label", "Tdie");
        write("class/hwmon/hwmon0/temp2_input", "60000");
        assertThat(new CpuSensor(new Sysfs(root)).read()).isEqualTo(new Sensor.Reading(60, 90, 0));
    }

    @Test
    void addsUpThrottleCountsAndSkipsJunk() throws IOException {
        write("devices/system/cpu/cpu0/thermal_throttle/core_throttle_count", "3");
        write("devices/system/cpu/cpu1/thermal_throttle/package_throttle_count", "4");
        write("devices/system/cpu/cpu1/thermal_throttle/core_throttle_count", "junk");
        Sysfs sysfs = new Sysfs(root);
        assertThat(sysfs.throttles()).isEqualTo(7);
        assertThat(sysfs.hasSensor()).isFalse();
        assertThat(sysfs.limit()).isNaN();
    }
}
