package dev.himada.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvalTest {
    @TempDir
    static Path folder;

    @BeforeAll
    static void files() throws IOException {
        Files.writeString(folder.resolve("m.csv"), "a,b,c\n1,-2,2\n0,3,4\n");
        Files.writeString(folder.resolve("plain.csv"), "1,-2,2\n0,3,4\n");
        Files.writeString(folder.resolve("row.csv"), "10;20;30\n");
        Files.writeString(folder.resolve("column.csv"), "2\n1\n");
        new NpyFiles(folder).file("cube.npy", 1, "|u1", false, "2, 1, 3", 1, 2, 3, 4, 5, 6);
    }

    private static Outcome eval(String formula, String arguments) {
        return Outcome.of(Stream.concat(
                        Stream.of("eval", formula),
                        Stream.of(arguments.split(" "))
                                .map(word -> word.replaceFirst("\\w+\\.(csv|npy)$", folder + "/$0")))
                .toArray());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            y = a * k + 1                  | a=row.csv k=-0.5                 | -4.0/-9.0/-14.0
            y = a * c + r                  | a=m.csv c=column.csv r=row.csv   | 12.0 16.0 34.0/10.0 23.0 34.0
            x = x - mean(x)                | x=column.csv                     | 0.5/-0.5
            t = a > 0; n = count(t); h = n / 2 | a=m.csv                      | n = 4.0/h = 2.0
            s = sum(a * r)                 | a=cube.npy r=row.csv             | s = 460.0
            y = pow(x, 10)                 | x=2                              | y = 1024.0
            """)
    void itPrintsTheLastAssignment(String formula, String arguments, String lines) {
        Outcome outcome = eval(formula, arguments);
        assertThat(outcome.out().lines()).as(outcome.err()).containsExactly(lines.split("/"));
    }

    @Test
    void outputsKeepTheirShapesAndCanBeReadAgain() {
        Outcome outcome = eval(
                "y = a + 1; z = 2 * r; s = sum(z)",
                "a=cube.npy r=row.csv --out y.npy --out last.csv --out z=twice.csv");
        assertThat(outcome.out()).contains("s = 120.0", "wrote y, f64 2x1x3");
        assertThat(folder.resolve("twice.csv"))
                .hasSameTextualContentAs(folder.resolve("last.csv"))
                .content()
                .isEqualToIgnoringNewLines("20.0,40.0,60.0");
        assertThat(eval("s = sum(y)", "y=y.npy").out()).startsWith("s = 27.0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            y = a +         | a=1                               | line 1, column 8 of the formula: expected a number
            y = a + b       | a=row.csv                         | column 9 of the formula: b is not bound: give b=FILE
            y = a + b       | a=row.csv b=column.csv --out never.npy | b has 2 elements but
            y = a + b       | a=cube.npy b=plain.csv            | differ before their last side
            y = a           | a=1 a=2                           | a is given twice
            y = a           | a=1 c=2                           | the formula has no name 'c'
            y = a           | a=1 y=never.npy                   | write --out y=
            y = a           | row.csv                           | must be NAME=FILE or NAME=NUMBER
            y = a           | a=row.csv --out a=never.npy       | a is never assigned
            k = k * x       | k=2 x=row.csv                     | k is assigned an array, but is bound to a number
            y = a; z = a    | a=row.csv --out never.npy --out q.npy | would save z again
            y = a           | a=missing.csv                     | missing.csv
            """)
    void badInputIsRefusedAndNothingIsWritten(String formula, String arguments, String message) {
        eval(formula, arguments).assertRefused(message);
        assertThat(folder.resolve("never.npy")).doesNotExist();
    }

    @Test
    void explainShowsTheRaceThatAProgramSaved(@TempDir Path home) {
        try (AdaptiveEngine engine = AdaptiveEngine.builder()
                .home(home)
                .backends("scalar", "native")
                .startupBudget(Duration.ZERO)
                .start()) {
            engine.formula("decay", "x = 0.5 * x")
                    .bind()
                    .set("x", new double[500])
                    .run();
            engine.tune();
        }
        assertThat(Outcome.of("explain", "formula-decay.f64", 500, "--home", home)
                        .out())
                .contains("formula-decay.f64 at 500", "fastest");
        Outcome.of("explain", "formula-decay.f64", 5000, "--home", home)
                .assertRefused("the profile has no race of formula-decay.f64");
    }
}
