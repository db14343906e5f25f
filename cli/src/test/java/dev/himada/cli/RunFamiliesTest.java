package dev.himada.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.ops.Families;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunFamiliesTest {
    @TempDir
    static Path folder;

    /** The other back ends have their own tests, and take longer to warm. */
    @BeforeAll
    static void files() throws IOException {
        System.setProperty("himada.backends", "scalar");
        Files.writeString(folder.resolve("m.csv"), "1,-2,2\n0,3,4\n");
        Files.writeString(folder.resolve("x.csv"), "2\n1\n0\n");
        Files.writeString(folder.resolve("y.csv"), "3;-4\n");
        Files.writeString(folder.resolve("square.csv"), "2;1\n4;3\n");
        Files.writeString(folder.resolve("singular.csv"), "1;2\n2;4\n");
        Files.writeString(folder.resolve("ids.csv"), "1\n");
        Files.writeString(folder.resolve("huge.csv"), "1,70000,2\n0,3,4\n");
        NpyFiles npy = new NpyFiles(folder);
        npy.file("pixels.npy", 1, "|u1", false, "2, 3", 255, 0, 0, 0, 1, 128);
        npy.file("nibbles.npy", 1, "|u1", false, "2, 1", 0xF0, 0x12);
        npy.file("bytes.npy", 1, "|i1", false, "2, 3", -128, 1, 0, 5, 0, 7);
        npy.file("high.npy", 1, "|u1", false, "6,", 0, 0, 200, 0, 0, 0);
        npy.file("ids.npy", 1, "<i4", false, "2,", 1, 0);
    }

    @AfterAll
    static void restore() {
        System.clearProperty("himada.backends");
    }

    private static Outcome run(String line) {
        return Outcome.of(Stream.of(("run " + line).split(" "))
                .map(word -> word.matches(".*\\.(csv|npy)") ? folder.resolve(word) : word)
                .toArray());
    }

    @Test
    void aSystemThatCannotBeSolvedIsRefusedWithTheCause() {
        assertThat(run("solve singular.csv y.csv").err()).contains("singular.csv", "singular to working precision");
        assertThat(run("solve m.csv y.csv").err()).contains("wide");
    }

    @Test
    void noFamilyIsMissing() {
        assertThat(Families.all())
                .allSatisfy(family -> run(family.name() + " a b c d").assertRefused(family.name() + " takes"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "norm y.csv|norm.f64|5.0",
                "argmin.f32 m.csv|argmin.f32|1",
                "subtract x.csv x.csv|subtract|0.0/0.0/0.0",
                "axpy y.csv y.csv --alpha 2|axpy|9.0/-12.0",
                "argmax-rows m.csv|argmax-rows|2/2",
                "layer-norm y.csv --gain y.csv --shift y.csv --epsilon 0|layer-norm|6.0/0.0",
                "gemv m.csv x.csv --alpha 2 --add y.csv --beta -1|gemv|-3.0/10.0",
                "gemv m.csv y.csv --transpose-a|matmul.f64 1x2x3|3.0/-18.0/-10.0",
                "matmul m.csv m.csv --transpose-b --bias y.csv --activation relu|matmul-bias-relu|12.0 0.0/5.0 21.0",
                "matmul-packed m.csv x.csv --alpha 3|matmul-packed|0.0/9.0",
                "score x.csv m.csv --metric squared-distance --ids ids.npy|score-squared-distance|24.0/14.0",
                "top-k x.csv m.csv|score-dot.f64|0 1 3.0/0 0 0.0",
                "top-k.f32 m.csv bytes.npy --k 1|score-dot-i8.f32|0 1 19.0/1 1 28.0",
                "sin ids.csv|sin|0.8414709848078965",
                "variance y.csv|variance|12.25",
                "mean-columns m.csv|mean-columns|0.5/0.5/3.0",
                "norm-rows m.csv|norm-rows|3.0/5.0",
                "argmin-rows m.csv|argmin-rows|1/0",
                "transpose m.csv|transpose|1.0 0.0/-2.0 3.0/2.0 4.0",
                "broadcast-subtract m.csv x.csv|broadcast-subtract|-1.0 -3.0 2.0/-2.0 2.0 4.0",
                "gram y.csv|gram|9.0 -12.0/-12.0 16.0",
                "solve square.csv y.csv|solve|6.5/-10.0",
                "solve square.csv m.csv|solve|1.5 -4.5 1.0/-2.0 7.0 -0.0",
                "gather m.csv --ids ids.npy|gather|0.0 3.0 4.0/1.0 -2.0 2.0",
                "scatter-add m.csv --ids ids.npy --add m.csv|scatter-add|1.0 1.0 6.0/1.0 1.0 6.0",
                "cumsum x.csv|cumsum|2.0/3.0/3.0",
                "sort m.csv|sort|-2.0/0.0/1.0/2.0/3.0/4.0",
                "conv1d x.csv y.csv|conv1d|2.0/3.0",
                "largest m.csv --k 2|largest|0 5 4.0/0 4 3.0",
                "attention y.csv y.csv y.csv --heads 2 --causal|attention|3.0 -4.0",
                "dot bytes.npy bytes.npy|dot.i8|16459",
                "score x.csv m.csv --encoding f16|score-f16.f32|0.0/3.0",
                "top-k x.csv m.csv --encoding bf16 --metric squared-distance --k 1|score-bf16.f32|0 0 14.0",
                "matmul m.csv x.csv --encoding bf16|matmul-bf16.f32|0.0/3.0",
                "score-u4 y.csv nibbles.npy|score-u4.f32|45.0/-5.0",
                "score-u8 x.csv pixels.npy|score-u8.f32|510.0/1.0",
                "hamming x.csv pixels.npy|hamming.f32|8.0/2.0",
                "prefilter-int8 x.csv m.csv --k 1|prefilter-int8.f32|0 1 3.0",
                "memchr high.npy --byte 200|memchr.u8|2",
                "memchr m.csv --byte 10|memchr.u8|6"
            })
    void computes(String line, String family, String lines) {
        Outcome outcome = run(line);
        assertThat(outcome.err()).startsWith(family);
        assertThat(outcome.out()).isEqualTo(lines.replace('/', '\n') + "\n");
    }

    @Test
    void theNameOfOutChoosesTheFormat() {
        run("negate m.csv --out out.csv");
        assertThat(folder.resolve("out.csv")).hasContent("-1.0,2.0,-2.0\n-0.0,-3.0,-4.0\n");
        run("top-k x.csv m.csv --ids ids.csv --out out.npy");
        assertThat(NpyFiles.read(folder.resolve("out.npy"))).hasToString("f64 1x3");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "dot.i8 high.npy bytes.npy|element 2 is 200",
                "memchr high.npy|needs --byte",
                "score.f64 x.csv m.csv --encoding int8|computes in f32",
                "matmul m.csv x.csv --encoding binary|int8 or int4",
                "score x.csv huge.csv --encoding f16|column 1 is 70000.0",
                "score-q8-0 x.csv pixels.npy|blocks of 34",
                "dot x.csv x.csv --encoding f16|does not take --encoding",
                "conv1d y.csv x.csv|3 taps",
                "scatter-add m.csv|needs --ids",
                "gather m.csv|needs --ids",
                "attention m.csv m.csv m.csv --heads 2|2 heads",
                "attention m.csv m.csv m.csv --heads 0|heads is 0",
                "cumsun x.csv|nearest are cumsum",
                "gemv m.csv y.csv|must be a vector of 3",
                "matmul m.csv x.csv --beta 2|--add",
                "matmul m.csv x.csv --add m.csv|must be 2x1",
                "matmul m.csv x.csv --alpha 2 --activation gelu|do not go with",
                "score y.csv m.csv|queries of 2",
                "score x.csv m.csv --ids x.csv|from 0 to 1",
                "score x.csv m.csv --metric l1|is not one of",
                "top-k x.csv m.csv --k 0|--k is 0",
                "dot x.csv x.csv --skip 1|for each text file"
            })
    void refuses(String line, String cause) {
        run(line).assertRefused(cause);
    }
}
