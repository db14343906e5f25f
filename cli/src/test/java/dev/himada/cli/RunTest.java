package dev.himada.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.cli.tensor.TensorF32;
import dev.himada.tools.terminal.OutputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunTest {
    @TempDir
    Path folder;

    private NpyFiles npy;
    private Path matrix;

    /** The other back ends have their own tests, and take longer to warm. */
    @BeforeAll
    static void scalarOnly() {
        System.setProperty("himada.backends", "scalar");
    }

    @AfterAll
    static void restore() {
        System.clearProperty("himada.backends");
    }

    @BeforeEach
    void files() throws IOException {
        npy = new NpyFiles(folder);
        matrix = npy.f32("m.npy", "2, 3", 1, 2, 3, 4, 11566.0625, 5);
    }

    @ParameterizedTest
    @CsvSource({"sum,11581.0625", "min,1.0", "max.f64,11566.0625", "argmax,4"})
    void vectorFamiliesTakeAnyShapeAsFlat(String family, String result) {
        Outcome outcome = Outcome.of("run", family, matrix);
        assertThat(outcome.out()).isEqualTo(result + "\n");
        assertThat(outcome.err()).contains(" 6 ran on scalar").hasLineCount(1);
    }

    @Test
    void mixedTypesArePromotedButNeverNarrowed() throws IOException {
        Path wide = npy.file("wide.npy", 1, "<f8", false, "6,", 0.1, 0, 0, 0, 0, 0);
        Outcome outcome = Outcome.of("run", "dot", matrix, wide);
        assertThat(outcome.out()).isEqualTo("0.1\n");
        assertThat(outcome.err()).startsWith("dot.f64");
        Outcome.of("run", "dot.f32", matrix, wide).assertRefused("wide.npy", "f64");
    }

    @Test
    void softmaxIsByRow() throws IOException {
        Path rows = npy.f32("rows.npy", "2, 2", 7, 7, 0, Double.NEGATIVE_INFINITY);
        assertThat(Outcome.of("run", "softmax", rows).out()).isEqualTo("0.5 0.5\n1.0 0.0\n");
    }

    @Test
    void clampKeepsTheShape() {
        assertThat(Outcome.of("run", "clamp", matrix, "--lo", "-inf", "--hi", "3.5")
                        .out())
                .isEqualTo("1.0 2.0 3.0\n3.5 3.5 3.5\n");
    }

    @Test
    void outReplacesTheFileAndPrintsASummary() throws IOException {
        Path column = npy.f32("column.npy", "3, 1", 1, 0, 2);
        assertThat(Outcome.of("run", "matmul", matrix, column, "--out", column).out())
                .isEqualTo("wrote f32 2x1 to " + column + "\n");
        assertThat(((TensorF32) NpyFiles.read(column)).data()).containsExactly(7, 14);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("m.npy", "column.npy");
    }

    @Test
    void aFailedWriteLeavesTheOldFile() throws IOException {
        byte[] before = Files.readAllBytes(matrix);
        assertThatThrownBy(() -> new OutputFile(matrix).write(out -> {
                    out.write(new byte[100_000]);
                    throw new IOException("disk full");
                }))
                .hasMessageContaining("m.npy: cannot write: disk full");
        assertThat(matrix).hasBinaryContent(before);
        assertThat(folder.toFile().list()).containsExactly("m.npy");
    }

    @Test
    void wrongInputGetsOneLine() throws IOException {
        Path empty = npy.f32("empty.npy", "0,");
        Outcome.of("run", "dot", matrix, empty).assertRefused("m.npy (2x3) has 6 elements", "empty.npy (0) has 0");
        Outcome.of("run", "matmul", matrix, matrix).assertRefused("3 columns", "2 rows");
        Outcome.of("run", "matmul", matrix, empty).assertRefused("empty.npy: a matrix is needed");
        Outcome.of("run", "max", empty).assertRefused("empty.npy: it is empty");
        Outcome.of("run", "sum", folder).assertRefused("not a regular file");
        Outcome.of("run", "sum", matrix, "--out", folder.resolve("no/x.npy")).assertRefused("folder does not exist");
    }

    @Test
    void wrongUsageGetsOneLine() {
        Outcome.of().assertRefused("--help");
        Outcome.of("dmeo").assertRefused("dmeo");
        Outcome.of("run", "dot.f16", matrix).assertRefused("unknown family 'dot.f16'", "nearest are dot,");
        Outcome.of("run", "dot", matrix).assertRefused("takes 2 files");
        Outcome.of("run", "sum", matrix, "--lo", "1").assertRefused("does not take --lo");
        Outcome.of("run", "clamp", matrix).assertRefused("needs a bound");
        Outcome.of("run", "clamp", matrix, "--lo", "2", "--hi", "1").assertRefused("above --hi");
        Outcome.of("run", "clamp", matrix, "--lo", "NaN").assertRefused("not a number");
    }

    @Test
    void controlCharactersNeverReachTheTerminal() {
        Outcome.of("run", "sum", "a\033[2J\nb").assertRefused("a\\u001b[2J\\u000ab: no such file");
    }
}
