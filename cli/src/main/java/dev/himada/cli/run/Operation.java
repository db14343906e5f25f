package dev.himada.cli.run;

import dev.himada.AdaptiveEngine;
import dev.himada.cli.tensor.Tensor;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * How {@code run} calls one family.
 *
 * @param files the number of operands
 * @param options the names of the {@link Scalars} that it takes
 * @param planner checks the operands, and returns the call
 */
record Operation(int files, Set<String> options, BiFunction<List<Input>, Scalars, Call> planner) {
    /** A checked call, and the shape to tune for it. */
    record Call(List<Integer> shape, Function<AdaptiveEngine, Tensor> body) {}

    static Operation of(Function<Input, Call> planner) {
        return new Operation(1, Set.of(), (inputs, _) -> planner.apply(inputs.getFirst()));
    }

    static Operation ofTwo(BiFunction<Input, Input, Call> planner) {
        return new Operation(2, Set.of(), (inputs, _) -> planner.apply(inputs.get(0), inputs.get(1)));
    }
}
