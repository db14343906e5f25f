package dev.himada.bench.study;

import dev.himada.bench.peers.NativePeer;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.workload.Workload;
import java.util.List;
import java.util.Map;

/**
 * One workload of a study, whose contenders are all timed in one fork.
 *
 * @param collector the garbage collector, such as {@code G1}, or empty for the JVM's own choice
 * @param libraries the file of each native peer that is present
 */
public record StudyTrial(
        Study study, Workload work, int threads, boolean quick, String collector, Map<NativePeer, String> libraries) {
    /** Returns the shape, with a cube as one side. */
    public String size() {
        return cube() ? work.n() + "^3" : Text.shape(work.shape());
    }

    public boolean cube() {
        return work.shape().size() == 3 && work.m() == work.k() && work.k() == work.n();
    }

    public boolean runs(String... operations) {
        return List.of(operations).contains(work.operation());
    }

    public boolean searches() {
        return work.operation().startsWith("score");
    }

    /** Returns the product of the sides. */
    public double volume() {
        return work.shape().stream().mapToDouble(Integer::doubleValue).reduce(1, (a, b) -> a * b);
    }

    @Override
    public String toString() {
        return work.family() + " " + size() + (threads > 1 ? " on " + threads + " threads" : "")
                + (collector.isEmpty() ? "" : " under " + collector);
    }
}
