package dev.himada.ops.language;

import java.util.Arrays;
import java.util.List;

/**
 * A script that has been compiled for what its names are bound to. It serves both element types. It runs in stages, since a reduction
 * must be complete before anything can use it. Each stage works out the numbers that are known by then, and then makes its passes.
 */
public final class Program {
    /** The nodes that are numbers but not constants, in order, and then the passes. */
    @SuppressWarnings("ArrayRecordComponent") // Stages are never compared.
    public record Stage(int[] numbers, Pass[] passes) {}

    public final Script script;
    public final List<Stage> stages;

    /** The {@link Extent} of each variable, and that of each node. */
    private final int[] bound;

    private final int[] extents;

    /** The same for programs that differ only in their names and numbers. */
    public final int structure;

    /** The cost of one element, in exponentials, and the arrays that are read or written for it. */
    public final double cost;

    public final int streams;

    Program(Script script, int[] bound, int[] extents, List<Stage> stages) {
        this.script = script;
        this.bound = bound;
        this.extents = extents;
        this.stages = List.copyOf(stages);
        int hash = 0;
        double work = 0;
        int operands = 0;
        for (Stage stage : stages) {
            for (Pass pass : stage.passes) {
                hash = 31 * hash + pass.structure();
                work += pass.cost;
                operands += pass.operands.length;
            }
        }
        this.structure = hash;
        this.cost = work;
        this.streams = operands;
    }

    public boolean isFor(int[] variableExtents) {
        return Arrays.equals(bound, variableExtents);
    }

    /** Returns the extent of what a variable is bound to. */
    public int extentOf(Variable variable) {
        return bound[variable.index];
    }

    /** Returns the extent of an assigned variable's value. */
    public int extentOfValue(Variable variable) {
        return extents[variable.value];
    }
}
