package dev.himada.race;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CpuQuotaTest {
    private final Map<String, String> files = new HashMap<>();

    private double cores() {
        return CpuQuota.cores(file -> files.getOrDefault(file, ""));
    }

    @Test
    void takesTheTightestOfTheGroupAndItsParents() {
        assertThat(cores()).isInfinite();
        files.put("/proc/self/cgroup", "0::/pods/a");
        files.put("/sys/fs/cgroup/pods/a/cpu.max", "max 100000");
        assertThat(cores()).isInfinite();
        files.put("/sys/fs/cgroup/pods/cpu.max", "25000 100000");
        assertThat(cores()).isEqualTo(0.25);
    }

    @Test
    void readsTheOlderLayoutFromInsideAContainer() {
        files.put("/proc/self/cgroup", "5:cpuset:/docker/f00\n4:cpu,cpuacct:/docker/f00");
        files.put("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
        files.put("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1");
        assertThat(cores()).isInfinite();
        files.put("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "150000");
        assertThat(cores()).isEqualTo(1.5);
    }

    @Test
    void aProcessThatUsesItsWholeQuotaHasNothingIdle() {
        CpuUsage start = new CpuUsage(0, 0, 0, 0);
        assertThat(new CpuUsage(1_000_000_000, 60_000_000_000L, 250_000_000, 0).idleCoresSince(start, 0.25))
                .isZero();
    }
}
