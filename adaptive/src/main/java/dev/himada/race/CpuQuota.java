package dev.himada.race;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The processor time that Linux's control groups allow this process. The JVM rounds it up to whole processors. */
final class CpuQuota {
    private CpuQuota() {}

    /** Returns the cores' worth of time that the tightest group allows, or infinity. It reads the files under a root folder. */
    static double cores(Path root) {
        double least = Double.POSITIVE_INFINITY;
        for (String line : read(root.resolve("proc/self/cgroup")).split("\n", -1)) {
            String[] fields = line.split(":", 3);
            boolean unified = fields.length == 3 && fields[1].isEmpty();
            if (unified || (fields.length == 3 && ("," + fields[1] + ",").contains(",cpu,"))) {
                Path mount = root.resolve(unified ? "sys/fs/cgroup" : "sys/fs/cgroup/cpu");
                // A container sees its own group at the mount, whatever path the group has outside.
                for (Path group = mount.resolve("." + fields[2]).normalize();
                        group != null && group.startsWith(mount);
                        group = group.getParent()) {
                    least = Math.min(
                            least,
                            ratio(
                                    unified
                                            ? read(group.resolve("cpu.max"))
                                            : read(group.resolve("cpu.cfs_quota_us")) + " "
                                                    + read(group.resolve("cpu.cfs_period_us"))));
                }
            }
        }
        return least;
    }

    /** A group with no limit has "max" or −1 for its quota. */
    private static double ratio(String quotaAndPeriod) {
        String[] numbers = quotaAndPeriod.split(" ", -1);
        return quotaAndPeriod.matches("[1-9]\\d* [1-9]\\d*")
                ? Double.parseDouble(numbers[0]) / Double.parseDouble(numbers[1])
                : Double.POSITIVE_INFINITY;
    }

    private static String read(Path file) {
        try {
            return Files.readString(file).strip();
        } catch (IOException e) {
            return "";
        }
    }
}
