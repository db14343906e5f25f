package dev.himada.race;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CpuQuotaTest {
    @TempDir
    Path root;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text + "\n");
    }

    @Test
    void takesTheTightestOfTheGroupAndItsParents() throws IOException {
        assertThat(CpuQuota.cores(root)).isInfinite();
        write("proc/self/cgroup", "0::/pods/a");
        write("sys/fs/cgroup/pods/a/cpu.max", "max 100000");
        assertThat(CpuQuota.cores(root)).isInfinite();
        write("sys/fs/cgroup/pods/cpu.max", "25000 100000");
        assertThat(CpuQuota.cores(root)).isEqualTo(0.25);
    }

    @Test
    void readsTheOlderLayoutFromInsideAContainer() throws IOException {
        write("proc/self/cgroup", "5:cpuset:/docker/f00\n4:cpu,cpuacct:/docker/f00");
        write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
        write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1");
        assertThat(CpuQuota.cores(root)).isInfinite();
        write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "150000");
        assertThat(CpuQuota.cores(root)).isEqualTo(1.5);
    }

    @Test
    void aProcessThatUsesItsWholeQuotaHasNothingIdle() {
        CpuUsage start = new CpuUsage(0, 0, 0, 0);
        assertThat(new CpuUsage(1_000_000_000, 60_000_000_000L, 250_000_000, 0).idleCoresSince(start, 0.25))
                .isZero();
    }
}
