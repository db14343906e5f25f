package dev.himada.cli.run;

import dev.himada.cli.tensor.ByteTensor;
import dev.himada.cli.tensor.IndexTensor;
import dev.himada.ops.Families;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.workload.ElementType;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A family as the user names it: {@code dot.f32}, or {@code dot} to take the type from the files. */
record FamilyName(String operation, Optional<ElementType> type) {
    private static final Map<ElementType, Map<String, RunOperation>> TABLES = new EnumMap<>(Map.of(
            ElementType.F32, NarrowOperations.addTo(OperationsF32.table()),
            ElementType.F64, OperationsF64.table(),
            ElementType.I8, Map.of("dot", ByteOperations.DOT),
            ElementType.U8, Map.of("memchr", ByteOperations.MEMCHR)));

    /** The operations in alphabetical order, for help and errors. */
    static final class Known implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return names().iterator();
        }

        static List<String> names() {
            return TABLES.values().stream()
                    .flatMap(table -> table.keySet().stream())
                    .distinct()
                    .sorted()
                    .toList();
        }
    }

    static FamilyName parse(String name) {
        for (var table : TABLES.entrySet()) {
            for (String operation : table.getValue().keySet()) {
                if (name.equals(operation)) {
                    return new FamilyName(operation, Optional.empty());
                }
                if (name.equals(operation + "." + table.getKey().label())) {
                    return new FamilyName(operation, Optional.of(table.getKey()));
                }
            }
        }
        if (name.startsWith("formula")) {
            throw CommandException.badInput(name + " takes a text, so run it with 'himada eval'");
        }
        throw CommandException.badInput("unknown family '" + name + "': the nearest are "
                + Families.nearest(name.replaceFirst("[.].*", ""), Known.names()) + ". run --help lists them all");
    }

    RunOperation on(ElementType element) {
        return Objects.requireNonNull(
                Objects.requireNonNull(TABLES.get(element)).get(operation));
    }

    /** Returns the operation for its files and options, which are the same for every type. */
    RunOperation usage() {
        return on(offers(ElementType.F32) ? ElementType.F32 : ElementType.U8);
    }

    private boolean offers(ElementType element) {
        return Objects.requireNonNull(TABLES.get(element)).containsKey(operation);
    }

    /** Returns the type to compute in. A binary input may be widened to it, but never loses digits. */
    ElementType typeFor(RunOperands operands) {
        if (offers(ElementType.U8)) {
            return ElementType.U8;
        }
        List<Input> inputs = operands.values();
        if (operands.options().encoding != null || !offers(ElementType.F64)) {
            if (type.isPresent() && type.get() != ElementType.F32) {
                throw CommandException.badInput("--encoding computes in f32, so it does not go with " + operation + "."
                        + type.get().label());
            }
            // Whoever asks for a narrow encoding accepts f32.
            return ElementType.F32;
        }
        if (type.isEmpty()) {
            if (offers(ElementType.I8)
                    && inputs.stream().anyMatch(input -> input.tensor() instanceof ByteTensor)
                    && inputs.stream().allMatch(Input::fitsSignedBytes)) {
                return ElementType.I8;
            }
            return needsDoubles(inputs) ? ElementType.F64 : ElementType.F32;
        }
        if (type.get() == ElementType.F32) {
            inputs.stream().filter(FamilyName::isWide).forEach(this::requireNarrowable);
        }
        return type.get();
    }

    /** Bytes alone are summed in f64, where their sums are exact. */
    static boolean needsDoubles(List<Input> inputs) {
        return inputs.stream().anyMatch(FamilyName::isWide)
                || inputs.stream().allMatch(input -> input.tensor() instanceof ByteTensor);
    }

    private static boolean isWide(Input input) {
        return input.tensor().type() == ElementType.F64 || input.tensor() instanceof IndexTensor;
    }

    private void requireNarrowable(Input input) {
        if (!input.text() && input.tensor().type() == ElementType.F64) {
            throw CommandException.badFile(
                    input.file(), "it holds f64, which " + operation + ".f32 would round: use " + operation);
        }
        for (int i = 0; i < input.size(); i++) {
            double value = input.tensor().get(i);
            if (!input.text() && (float) value != value) {
                throw CommandException.badFile(
                        input.file(),
                        "it holds " + input.tensor().text(i) + ", which " + operation + ".f32 would round: use "
                                + operation);
            }
            if (Double.isFinite(value) && Float.isInfinite((float) value)) {
                throw CommandException.badFile(input.file(), value + " is too large for f32: use " + operation);
            }
        }
    }
}
