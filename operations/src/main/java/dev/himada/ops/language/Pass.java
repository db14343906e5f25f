package dev.himada.ops.language;

import dev.himada.ops.map.MapOperation;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One sweep over some arrays, in which each strip of elements goes through all the steps before the next strip starts. */
public final class Pass {
    /** The {@link Extent} that it sweeps. */
    public final int extent;

    public final Step[] steps;

    /** The variable of each array: first those that it reads, and then those that it writes. One may be both. */
    public final int[] operands;

    public final int inputs;
    public final int slots;

    /** The node of each number that it reads, and of each reduction that it computes. */
    public final int[] numbers;

    public final int[] reductions;
    public final double cost;

    /** How many of its steps are functions such as exp. */
    public final int functions;

    /** For each array, the last step that reads or writes it. */
    private final int[] lastStep;

    /** The forms into which kernels have translated the steps, each under a key of the kernel's choosing. */
    public final Map<Integer, long[]> translations = new ConcurrentHashMap<>();

    Pass(int extent, List<Step> steps, int[] operands, int inputs, int slots, int[] numbers, int[] reductions) {
        this.extent = extent;
        this.steps = steps.toArray(new Step[0]);
        this.operands = operands;
        this.inputs = inputs;
        this.slots = slots;
        this.numbers = numbers;
        this.reductions = reductions;
        this.lastStep = new int[operands.length];
        double work = 0;
        int heavy = 0;
        for (int i = 0; i < this.steps.length; i++) {
            Step step = this.steps[i];
            work += step.cost();
            heavy += step.op() instanceof MapOperation && !Step.isLight(step.op()) ? 1 : 0;
            for (int place : new int[] {step.x(), step.y(), step.z()}) {
                if (place >= 0 && place < inputs) {
                    lastStep[place] = i;
                }
            }
            if (!Operator.isReduction(step.op()) && step.to() < operands.length) {
                lastStep[step.to()] = i;
            }
        }
        this.cost = work;
        this.functions = heavy;
    }

    /** Returns whether an input is still read after an output has been written, so that the two cannot share memory. */
    public boolean readsAfterWriting(int input, int output) {
        return lastStep[input] > lastStep[output];
    }

    /** Returns a hash that is the same in every JVM, and in which all numbers count as one. */
    int structure() {
        int hash = extent;
        for (Step step : steps) {
            hash = 31 * hash + step.op().name().hashCode();
            for (int place : new int[] {step.to(), step.x(), step.y(), step.z()}) {
                hash = 1021 * hash + Math.max(place, -1);
            }
        }
        return hash;
    }
}
