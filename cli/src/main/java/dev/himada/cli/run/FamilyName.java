package dev.himada.cli.run;

import dev.himada.cli.shell.CommandException;
import dev.himada.cli.tensor.ElementType;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;

/** A family as the user names it: {@code dot.f32}, or {@code dot} to take the type from the files. */
record FamilyName(String operation, Optional<ElementType> type) {
    private static final Map<ElementType, Map<String, Operation>> TABLES =
            Map.of(ElementType.F32, OperationsF32.TABLE, ElementType.F64, OperationsF64.TABLE);

    /** The operations in alphabetical order, for help and errors. */
    static final class Known implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return new TreeSet<>(OperationsF32.TABLE.keySet()).iterator();
        }
    }

    static FamilyName parse(String name) {
        for (String operation : new Known()) {
            if (name.equals(operation)) {
                return new FamilyName(operation, Optional.empty());
            }
            for (ElementType type : TABLES.keySet()) {
                if (name.equals(operation + "." + type.label())) {
                    return new FamilyName(operation, Optional.of(type));
                }
            }
        }
        throw CommandException.badInput("unknown family '" + name + "': choose from " + String.join(", ", new Known())
                + ", with .f32 or .f64 if you like");
    }

    /** Returns how to call the family. Its files and options are the same for every type. */
    Operation on(ElementType element) {
        return Objects.requireNonNull(
                Objects.requireNonNull(TABLES.get(element)).get(operation));
    }

    /** Returns the type to compute in. An input may be widened to it, but never loses digits. */
    ElementType typeFor(List<Input> inputs) {
        for (Input input : inputs) {
            if (input.tensor().type() == ElementType.F64) {
                if (type.equals(Optional.of(ElementType.F32))) {
                    throw CommandException.badFile(
                            input.file(), "it holds f64, which " + operation + ".f32 would round: use " + operation);
                }
                return ElementType.F64;
            }
        }
        return type.orElse(ElementType.F32);
    }
}
