package dev.himada.cli.tuning;

import dev.himada.internal.Sizing;
import dev.himada.race.Effort;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The sizes that {@code himada tune} races when it is given none. */
final class UsualSizes {
    private UsualSizes() {}

    static List<String> of(Sizing sizing, Effort effort) {
        if (sizing == Sizing.ROWS) {
            return with(lengths(effort), effort, "512x10", "512x128", "64x1024");
        }
        if (sizing == Sizing.MATRIX) {
            return with(List.of("32", "256", "1024"), effort, "64", "128", "512", "2048", "4096", "65536x64");
        }
        if (sizing.dimensions() == 3) {
            List<String> squares = effort == Effort.QUICK
                    ? List.of("16", "64", "256")
                    : List.of("8", "16", "24", "40", "64", "100", "160", "256", "400", "640", "1024");
            return with(squares, effort, "2048", "1x4096x4096", "4096x64x64", "64x4096x64", "64x64x4096");
        }
        return lengths(effort);
    }

    private static List<String> lengths(Effort effort) {
        return effort == Effort.QUICK
                ? List.of("128", "1024", "16384")
                : IntStream.rangeClosed(4, effort == Effort.THOROUGH ? 24 : 18)
                        .mapToObj(bits -> Integer.toString(1 << bits))
                        .toList();
    }

    private static List<String> with(List<String> usual, Effort effort, String... thorough) {
        return effort == Effort.THOROUGH
                ? Stream.concat(usual.stream(), Stream.of(thorough)).toList()
                : usual;
    }
}
