package dev.himada.race;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/** The processor time that Linux's control groups allow this process. The JVM rounds it up to whole processors. */
final class CpuQuota {
    private CpuQuota() {}

    /** Returns the cores' worth of time that the tightest group allows, or infinity. */
    static double cores() {
        return cores(CpuQuota::read);
    }

    /** Does the same, given the text of each file by its path. A file that is missing is empty. */
    static double cores(UnaryOperator<String> files) {
        double least = Double.POSITIVE_INFINITY;
        for (String line : files.apply("/proc/self/cgroup").split("\n", -1)) {
            String[] fields = line.split(":", 3);
            boolean unified = fields.length == 3 && fields[1].isEmpty();
            if (unified || (fields.length == 3 && ("," + fields[1] + ",").contains(",cpu,"))) {
                // A container sees its own group at the mount, whatever path the group has outside.
                String path = fields[2] + "/";
                for (int end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
                    String group = (unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu") + path.substring(0, end);
                    String limit = unified
                            ? files.apply(group + "/cpu.max")
                            : files.apply(group + "/cpu.cfs_quota_us") + " "
                                    + files.apply(group + "/cpu.cfs_period_us");
                    least = Math.min(least, ratio(limit));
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

    private static String read(String file) {
        try {
            return Files.readString(Path.of(file)).strip();
        } catch (IOException | InvalidPathException e) {
            return "";
        }
    }
}
