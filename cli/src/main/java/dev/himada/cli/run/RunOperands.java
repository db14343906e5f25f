package dev.himada.cli.run;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that the user gave a family.
 *
 * @param named the files that options name, by option
 */
record RunOperands(List<Input> files, Map<String, Input> named, Modifiers options) {
    Input first() {
        return files.getFirst();
    }

    Input second() {
        return files.get(1);
    }

    Optional<Input> file(String option) {
        return Optional.ofNullable(named.get(option));
    }

    /** Returns the files that hold values, and so decide the type to compute in. */
    List<Input> values() {
        return Stream.concat(files.stream(), named.values().stream())
                .filter(input -> input != named.get("--ids") && input != named.get("--lengths"))
                .toList();
    }
}
