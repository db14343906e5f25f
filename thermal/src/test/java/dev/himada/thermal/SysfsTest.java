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

    @Test
    void fallsBackToTheCriticalTripPoint() throws IOException {
        write("class/thermal/thermal_zone0/type", "cpu-thermal");
        write("class/thermal/thermal_zone0/trip_point_0_type", "passive");
        write("class/thermal/thermal_zone0/trip_point_0_temp", "70000");
        write("class/thermal/thermal_zone0/trip_point_1_type", "critical");
        write("class/thermal/thermal_zone0/trip_point_1_temp", "95000");
        assertThat(new Sysfs(root).limit()).isEqualTo(95);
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
