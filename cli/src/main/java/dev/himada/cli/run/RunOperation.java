package dev.himada.cli.run;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Storage;
import dev.himada.cli.tensor.Tensor;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * How {@code run} calls one family.
 *
 * @param files the number of operands
 * @param options the names of the {@link Modifiers} that it takes
 * @param planner checks the operands, and returns the call
 */
record RunOperation(int files, Set<String> options, Function<RunOperands, Call> planner) {
    /**
     * A checked call, and the shape to tune for it.
     *
     * @param operation what the engine calls it, where the options decide that
     */
    record Call(
            Optional<String> operation, List<Integer> shape, Storage storage, Function<AdaptiveEngine, Tensor> body) {
        static Call of(List<Integer> shape, Function<AdaptiveEngine, Tensor> body) {
            return new Call(Optional.empty(), shape, Storage.HEAP, body);
        }

        static Call flat(Input in, Function<AdaptiveEngine, Tensor> body) {
            return of(List.of(in.size()), body);
        }

        Call as(String name) {
            return new Call(Optional.of(name), shape, storage, body);
        }

        Call on(Storage kind) {
            return new Call(operation, shape, kind, body);
        }
    }

    static RunOperation of(int files, Function<RunOperands, Call> planner, String... options) {
        return new RunOperation(files, Set.of(options), planner);
    }
}
