package dev.himada.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.himada.cli.csv.CsvDialect;
import dev.himada.cli.csv.CsvReader;
import dev.himada.cli.csv.DecimalMark;
import dev.himada.cli.tensor.TensorF64;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
    private static final CsvDialect UNSAID = new CsvDialect(null, null, null, null, null);

    @TempDir
    Path folder;

    private final List<String> notes = new ArrayList<>();

    private TensorF64 read(String text, CsvDialect dialect) throws IOException {
        return CsvReader.read(Files.writeString(folder.resolve("t.csv"), text), dialect, notes::add)
                .numbers();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1.5,-2\n1300,4.25",
                "a,b\r\n1.5,-2\r\n\r\n1300,4.25\r\n",
                "\ufeffSales; north, 2024\n\nx;y\n1,5;-2\n1.300,0;4,25\n;\n",
                "\uff11\uff0e\uff15,-2\n1300,4.25",
                "sep=|\n1.5|-2||\n1.3e3|4.25||\n",
                "\"a\nb\"\tc\n1,5\t\u22122\n1\u00a0300\t4,25\n",
                "\"1.5\", \"-2\"\n\"1,300.0\", \"4.25\"\n",
                "# saved by NumPy 2\n  1.5   -2\n  1300  4.25\n",
                "# x y\n1.5 -2\n1300 4.25\n# 2024-01-01, 12:00\n#\n# the end\n",
                "1.5,-2\n1300,4.25\n# rows, 2\n",
                ",,\n,a,b\n,1.5,-2\r,1300,4.25"
            })
    void everySpellingGivesTheSameMatrix(String text) throws IOException {
        TensorF64 matrix = read(text, UNSAID);
        assertThat(matrix.shape()).containsExactly(2, 2);
        assertThat(matrix.data()).containsExactly(1.5, -2, 1300, 4.25);
    }

    @ParameterizedTest
    @CsvSource({"UTF-16LE,\ufeff", "UTF-16BE,\ufeff", "windows-1252,''"})
    void readsWhatExcelSaves(String charset, String mark) throws IOException {
        Path file = Files.writeString(folder.resolve("t.txt"), mark + "Größe\tb\r\n1\t2\r\n", Charset.forName(charset));
        assertThat(CsvReader.read(file, UNSAID, notes::add).numbers().data()).containsExactly(1, 2);
    }

    @Test
    void aRowOrAColumnIsAVectorAndHeadersAreReported() throws IOException {
        assertThat(read("NaN,inf,-Infinity", UNSAID).data())
                .containsExactly(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
        assertThat(notes).isEmpty();
        assertThat(read("Title\n\nx\n1.234\n2\n", UNSAID).shape()).containsExactly(2);
        assertThat(notes).singleElement().asString().endsWith("t.csv: skipped lines 1, 3 as headers");
    }

    @ParameterizedTest
    @CsvSource({"'1.5||2.5',2", "'x|\"\"|1.5|2.5',2", "'1.5|2.5|\"\"',3", "'1.5;7|;|2.5;9',2"})
    void aRowThatMayBeMissingIsReported(String lines, int gap) throws IOException {
        assertThat(read(lines.replace('|', '\n'), UNSAID).data()).contains(1.5, 2.5);
        assertThat(notes).last().asString().contains("empty rows", "line " + gap);
    }

    static Stream<Arguments> doubts() {
        return Stream.of(
                arguments("1,234\n5\n", "line 1, column 1", "--decimal comma for 1.234"),
                arguments("1,234\n5\n", "line 1, column 1", "--decimal point --delimiter semicolon for 1234.0"),
                arguments("x\n1,5\n2,5\n", "line 2, column 1", "--delimiter comma"),
                arguments("1 234\n5 678\n", "line 1, column 1", "--delimiter space"),
                arguments("7;1,234\n", "line 1, column 2", "--decimal point"),
                arguments("7;1.234\n", "line 1, column 2", "--decimal comma"),
                arguments("1,5;2.5\n", "line 1, column 2", "one mark throughout"),
                arguments("0,1,2\n.5,.25,7\n", "line 1, column 1", "--skip 1"),
                arguments("2023;2024\n5;7\n", "line 1, column 1", "--skip 0"),
                arguments(",a\n0,1.5\n1,2.5\n", "line 2, column 1", "--skip-columns 1"),
                arguments("n,a\nBo,1.5\nAl,2.5\n", "line 2, column 1", "--skip-columns 1"),
                arguments("a,b\n1,5,2,5\n", "line 1, column 3", "--delimiter"),
                arguments("1.5,2,3\n\n4.5,5\n", "line 3, column 3", "NaN"),
                arguments("1.5,2,3\n4,,6\n", "line 2, column 2", "empty"),
                arguments("1.5,2x\n3,4\n", "line 1, column 2", "'2x' is not a number"),
                arguments("N/A\n3\n", "line 1, column 1", "write NaN"),
                arguments("x\nabout 1.5\n3\n", "line 2, column 1", "is not a number"),
                arguments("1.5,ok\n3,ok\n", "line 1, column 2", "--columns 1"),
                arguments("1\n1e999\n", "line 2, column 1", "too large"),
                arguments("1\n\"2\n3\n", "line 2", "quote"),
                arguments("\n", "t.csv", "no numbers"));
    }

    @ParameterizedTest
    @MethodSource("doubts")
    void whatIsAmbiguousOrRaggedIsRefused(String text, String place, String remedy) throws IOException {
        Outcome.of("run", "sum", Files.writeString(folder.resolve("t.csv"), text))
                .assertRefused(place, remedy);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '>',
            value = {
                "1,n/a,3|4,5,6 > line 1, column 2: 'n/a' is not a number: write NaN",
                "a,b,c|1,n/a,3|4,5,6 > line 2, column 2: 'n/a'",
                "1,n/a,3 > line 1, column 2: 'n/a'",
                "1,,3|4,5,6 > line 1, column 2: the cell is empty",
                "n/a,n/a|4,5 > line 1, column 1: 'n/a'",
                "1,oops,3|4,5,6 > line 1, column 2: 'oops'",
                "oops,2,3|4,5,6 > line 1, column 1: 'oops'",
                "x,y|5kg,6kg|7,8 > line 2, column 1: '5kg'",
                "$5,$6|7,8 > line 1, column 1: '$5'",
                "1 2 3|4,5,6 > line 1, column 1: '1 2 3'",
                "1.5,2,|4,5,6 > but line 1 ends at column 2",
                "1.5,Bo,3|4,Al,6 > remove this column",
                "1.5,n/a,3|4,n/a,6 > write NaN",
                "n/a,1.5|n/a,6 > write NaN",
                "$5,1.5|$6,2 > write it as a plain number",
                "1.5,5%|4,6% > write it as a plain number",
                "1.5,2|3,4|oops\"x,\"6|7,8 > line 3: a quote",
                "1.5,\"2|3,4 > line 1: a quote"
            })
    void noAdviceLeavesDataOut(String lines, String cause) throws IOException {
        Outcome outcome =
                Outcome.of("run", "sum", Files.writeString(folder.resolve("t.csv"), lines.replace('|', '\n')));
        outcome.assertRefused(cause);
        assertThat(outcome.err()).doesNotContain("--skip", "--columns");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '>',
            value = {
                "10mg,20mg,30mg|1.5,2,4 > --skip 1",
                "2024-01-31,2024-02-29,2024-03-31|1.5,2,4 > --skip 1",
                "total,2023,2024|1.5,2,4 > --skip 1",
                "x,y,z|m,-,kg|1.5,2,4 > --skip 2",
                "Results of run 7|1.5 2 4 > --skip 1",
                "Version 1.5|1.5,2,4 > --skip 1",
                "\"Best\" runs|1.5,2,4 > --skip 1",
                "2024-01-31,1.5,2,4 > --skip-columns 1",
                ",1.5,2,4,fine > --columns 4"
            })
    void adviceToLeaveOutLabelsKeepsEveryNumber(String lines, String advice) throws IOException {
        Path file = Files.writeString(folder.resolve("t.csv"), lines.replace('|', '\n'));
        Outcome.of("run", "sum", file).assertRefused("give " + advice + " ");
        assertThat(Outcome.of("run", "sum", file, advice.replace(' ', '=')).out())
                .isEqualTo("7.5\n");
    }

    @Test
    void optionsSettleDoubts() throws IOException {
        assertThat(read("1,234\n", new CsvDialect(',', null, null, null, null)).data())
                .containsExactly(1, 234);
        assertThat(read("1,234\n", new CsvDialect(null, DecimalMark.COMMA, null, null, null))
                        .data())
                .containsExactly(1.234);
        assertThat(read("1,234\n", new CsvDialect(';', DecimalMark.POINT, null, null, null))
                        .data())
                .containsExactly(1234);
        assertThat(read(",0\n0,1.5\n1,2.5\n", new CsvDialect(null, null, 1, 1, null))
                        .data())
                .containsExactly(1.5, 2.5);
        assertThat(read("0;1\n1;.5\n", new CsvDialect(null, null, 0, 0, null)).data())
                .containsExactly(0, 1, 1, 0.5);
        assertThat(read("a,1.5,ok\nb,2,\n", new CsvDialect(null, null, null, 1, 1))
                        .data())
                .containsExactly(1.5, 2);
    }
}
