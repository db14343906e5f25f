package dev.himada.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.cli.tensor.NpyWriter;
import dev.himada.cli.tensor.Tensor;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NpyTest {
    @TempDir
    Path folder;

    private static double[] values(Tensor tensor) {
        return IntStream.range(0, tensor.size()).mapToDouble(tensor::get).toArray();
    }

    @ParameterizedTest
    @CsvSource({"1,<f4", "2,>f4", "3,<f8", "1,>f8"})
    void readsEveryVersionAndOrder(int version, String descr) throws IOException {
        NpyFiles npy = new NpyFiles(folder);
        Tensor c = NpyFiles.read(npy.file("c", version, descr, false, "2, 3", 1, 2, 3, 4, 5, 6));
        assertThat(c.shape()).containsExactly(2, 3);
        assertThat(values(c)).containsExactly(1, 2, 3, 4, 5, 6);
        Tensor fortran =
                NpyFiles.read(npy.file("f", version, descr, true, "2, 3, 2", 0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11));
        assertThat(values(fortran)).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
    }

    @ParameterizedTest
    @CsvSource({"<f4,300,70", "<f2,129,33", ">f8,3,5000", "<i2,1,70", "|i1,700,1"})
    void fortranOrderIsTurnedAcrossTiles(String descr, int rows, int cols) throws IOException {
        double[] byRow = new SplittableRandom(1)
                .ints(rows * (long) cols, -128, 128)
                .asDoubleStream()
                .toArray();
        double[] byColumn = new double[byRow.length];
        Arrays.setAll(byColumn, i -> byRow[i % rows * cols + i / rows]);
        assertThat(values(NpyFiles.read(new NpyFiles(folder).file("f", 1, descr, true, rows + ", " + cols, byColumn))))
                .isEqualTo(byRow);
    }

    @Test
    void whatIsWrittenReadsBack() throws IOException {
        double[] values = new SplittableRandom(1).doubles(20_001).toArray();
        Tensor tensor = NpyFiles.read(new NpyFiles(folder).file("in", 1, ">f8", false, "20001,", values));
        try (OutputStream out = Files.newOutputStream(folder.resolve("out"))) {
            NpyWriter.write(tensor, out);
        }
        assertThat(values(NpyFiles.read(folder.resolve("out")))).isEqualTo(values);
    }

    @Test
    void aFileCutAnywhereIsRefused() throws IOException {
        byte[] whole = Files.readAllBytes(new NpyFiles(folder).f32("whole", "2,", 1, 2));
        for (int length = 1; length < whole.length; length++) {
            Path cut = Files.write(folder.resolve("cut.npy"), Arrays.copyOf(whole, length));
            Outcome.of("run", "sum", cut).assertRefused("cut.npy: truncated");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "1;<c8;1,;unsupported type '<c8'",
                "1;<b2;1,;unsupported type '<b2'",
                "4;<f4;1,;unsupported .npy version 4.0",
                "1;<f4;-1,;damaged header",
                "1;<f4;0,;too long",
                "1;<f8;2000000000,;truncated",
                "1;<f4;65536, 65536, 65536, 65536;too large",
                "1;<f4;99999999999999999999,;too large"
            })
    void aBadHeaderIsRefused(int version, String descr, String shape, String cause) throws IOException {
        Outcome.of("run", "sum", new NpyFiles(folder).file("bad.npy", version, descr, false, shape, 1))
                .assertRefused("bad.npy", cause);
    }

    @ParameterizedTest
    @CsvSource({
        "<i8,-3,5000000000",
        ">i8,1,2",
        "<u8,0,1.8e19",
        "<i4,-3,2000000001",
        "<u4,1,4000000001",
        "<i2,-300,2",
        ">u2,1,65535",
        "|i1,-128,3",
        "|u1,200,255",
        "|b1,1,1",
        "<f2,0.5,-65504"
    })
    void everyTypeOfNumberIsSummed(String descr, double a, double b) throws IOException {
        Outcome sum = Outcome.of("run", "sum", new NpyFiles(folder).file("a.npy", 1, descr, false, "2,", a, b));
        assertThat(sum.out()).as(sum.err()).isEqualToIgnoringNewLines(Double.toString(a + b));
    }

    @Test
    void integersAreNeverRounded() throws IOException {
        Path file = new NpyFiles(folder).file("a.npy", 1, ">i8", false, "1,", 0x1p53);
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length - 1] = 1;
        Outcome.of("run", "sum", Files.write(file, bytes)).assertRefused("9007199254740993, which f64 would round");
        Outcome.of("run", "sum.f32", new NpyFiles(folder).file("b.npy", 1, "<i4", false, "1,", 16_777_217))
                .assertRefused("16777217, which sum.f32 would round");
    }

    @Test
    void pixelsAreScoredAsTheyAreButAMaskIsNoListOfIds() throws IOException {
        NpyFiles files = new NpyFiles(folder);
        Path query = files.f32("q.npy", "1,", 2);
        Path rows = files.file("rows.npy", 1, "|u1", false, "2, 1", 200, 255);
        assertThat(Outcome.of("run", "score", query, rows, "--metric", "dot")
                        .out()
                        .lines())
                .containsExactly("400.0", "510.0");
        Outcome.of("run", "score", query, rows, "--ids", files.file("mask.npy", 1, "|b1", false, "2,", 0, 1))
                .assertRefused("it is a mask");
    }
}
