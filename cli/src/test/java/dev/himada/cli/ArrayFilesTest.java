package dev.himada.cli;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.cli.tensor.ArrayFile;
import dev.himada.cli.tensor.Tensor;
import dev.himada.tools.terminal.CommandException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The binary formats other than {@code .npy}, and the naming of one array of several. */
class ArrayFilesTest {
    /** Where a record of a zip's directory has these fields. */
    private static final int CHECKSUM = 16;

    private static final int SIZE = 24;

    @TempDir
    Path folder;

    private NpyFiles npy;

    @BeforeEach
    void files() {
        npy = new NpyFiles(folder);
    }

    private static Tensor read(Object operand) {
        return ArrayFile.parse(operand.toString()).read();
    }

    private static double[] values(Object operand) {
        Tensor tensor = read(operand);
        return IntStream.range(0, tensor.size()).mapToDouble(tensor::get).toArray();
    }

    private static void assertRefused(Object operand, String... fragments) {
        Outcome.of("run", "sum", operand).assertRefused(fragments);
    }

    private Path npz(int method, Path... files) throws IOException {
        Path archive = folder.resolve("t.npz");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            for (Path file : files) {
                byte[] bytes = Files.readAllBytes(file);
                CRC32 checksum = new CRC32();
                checksum.update(bytes);
                ZipEntry entry = new ZipEntry(file.getFileName().toString());
                entry.setMethod(method);
                entry.setSize(bytes.length);
                entry.setCrc(checksum.getValue());
                zip.putNextEntry(entry);
                zip.write(bytes);
            }
        }
        return archive;
    }

    /** Changes a field in the directory of an archive of one array. */
    private static Path lie(Path archive, int field, long value) throws IOException {
        byte[] bytes = Files.readAllBytes(archive);
        int record = new String(bytes, StandardCharsets.ISO_8859_1).lastIndexOf("PK\1\2");
        ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).putInt(record + field, (int) value);
        return Files.write(archive, bytes);
    }

    private Path safetensors(String header, String hex) throws IOException {
        byte[] json = header.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
        byte[] data = HexFormat.of().parseHex(hex);
        ByteBuffer bytes =
                ByteBuffer.allocate(Long.BYTES + json.length + data.length).order(LITTLE_ENDIAN);
        return Files.write(
                folder.resolve("t.safetensors"),
                bytes.putLong(json.length).put(json).put(data).array());
    }

    private static String tensor(String name, String dtype, String shape, long begin, long end) {
        return "'" + name + "':{'dtype':'" + dtype + "','shape':[" + shape + "],'data_offsets':[" + begin + "," + end
                + "]}";
    }

    private Path hex(String name, String hex) throws IOException {
        return Files.write(folder.resolve(name), HexFormat.of().parseHex(hex.replace(" ", "")));
    }

    @ParameterizedTest
    @ValueSource(ints = {ZipEntry.STORED, ZipEntry.DEFLATED})
    void anArchiveGivesTheNamedArrayOrItsOnlyOne(int method) throws IOException {
        double[] many = IntStream.range(0, 40_000).asDoubleStream().toArray();
        Path a = npy.f32("a.npy", "40000,", many);
        Path both = npz(method, a, npy.file("b.npy", 1, ">i2", true, "2, 2", 1, 3, 2, 4));
        assertThat(values(both + ":a")).isEqualTo(many);
        assertThat(values(both + ":b")).containsExactly(1, 2, 3, 4);
        assertRefused(both, "holds 2 arrays", both + ":NAME", "'a', 'b'");
        assertRefused(both + ":c", "t.npz:c: no array has that name", "'a', 'b'");
        assertThat(values(npz(method, a, Files.writeString(folder.resolve("notes.txt"), "x"))))
                .isEqualTo(many);
        assertRefused(npz(method), "holds no arrays");
    }

    @Test
    void theSizesOfZip64AreRead() throws IOException {
        Path a = npy.f32("a.npy", "2,", 1, 2);
        byte[] plain = Files.readAllBytes(npz(ZipEntry.STORED, a));
        int end = plain.length - 22;
        int record = end - 46 - "a.npy".length();
        ByteBuffer wide = ByteBuffer.allocate(plain.length + 20).order(LITTLE_ENDIAN);
        wide.put(plain, 0, end).putShort((short) 1).putShort((short) 16);
        wide.putLong(Files.size(a)).putLong(Files.size(a)).put(plain, end, 22);
        wide.putLong(record + SIZE - 4, -1).putShort(record + 30, (short) 20).putInt(end + 32, end + 20 - record);
        assertThat(values(Files.write(folder.resolve("wide.npz"), wide.array())))
                .containsExactly(1, 2);
    }

    @ParameterizedTest
    @ValueSource(ints = {ZipEntry.STORED, ZipEntry.DEFLATED})
    void anArchiveThatLiesIsRefused(int method) throws IOException {
        Path huge = npy.file("huge.npy", 1, "|b1", false, "2000000000,");
        assertRefused(npz(method, huge), "truncated", "takes 2000000000 bytes");
        assertRefused(lie(npz(method, huge), SIZE, Files.size(huge) + 2_000_000_000), "cannot hold");

        Path bomb = npy.f32("bomb.npy", "1,", new double[100_000]);
        assertRefused(npz(method, bomb), "too long");
        assertRefused(lie(npz(method, bomb), SIZE, Files.size(bomb) - 399_996), "longer than the directory says");

        Path sound = npy.f32("sound.npy", "1,", 1);
        assertRefused(lie(npz(method, sound), CHECKSUM, 0), "checksum");
        assertRefused(lie(npz(method, npy.f32("cut.npy", "2,", 1)), SIZE, Files.size(sound) + 4), "t.npz");
    }

    @ParameterizedTest
    @CsvSource({
        "F64,000000000000f8bf,-1.5",
        "F32,0000c0bf,-1.5",
        "F16,00be,-1.5",
        "BF16,c0bf,-1.5",
        "BF16,7f7f,0x1.fep127",
        "BF16,0100,0x1p-133",
        "I64,feffffffffffffff,-2",
        "U64,0000000000000080,0x1p63",
        "I32,feffffff,-2",
        "U32,feffffff,4294967294",
        "I16,feff,-2",
        "U16,feff,65534",
        "I8,fe,-2",
        "U8,fe,254",
        "BOOL,01,1"
    })
    void everyTypeOfTensorIsRead(String dtype, String hex, double value) throws IOException {
        String header = "{" + tensor("x", dtype, "1,2", 0, hex.length()) + ",'__metadata__':{'format':'pt'}}  ";
        Path file = safetensors(header, "0".repeat(hex.length()) + hex);
        assertThat(read(file).shape()).containsExactly(1, 2);
        assertThat(values(file)).containsExactly(0, value);
    }

    @Test
    void otherTensorsAreSkippedWhateverTheyHold() throws IOException {
        long gap = 5_000_000_000L;
        Path file = safetensors(
                "{" + tensor("last", "U8", "", gap, gap + 1) + "," + tensor("none", "F32", "0,3", gap, gap) + ","
                        + tensor("fp8", "F8_E4M3", "" + gap, 0, gap) + "}",
                "");
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.seek(sparse.length() + gap);
            sparse.write(7);
        }
        assertThat(values(file + ":last")).containsExactly(7);
        assertThat(read(file + ":none")).hasToString("f32 0x3");
        assertRefused(file + ":fp8", "unsupported type 'F8_E4M3'");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '`',
            value = {
                "'dtype':'U8','shape':[2000000000],'data_offsets':[0,2];truncated",
                "'dtype':'U8','shape':[2000000000],'data_offsets':[0,2000000000];truncated",
                "'dtype':'U8','shape':[1],'data_offsets':[0,2];too long",
                "'dtype':'U8','shape':[1],'data_offsets':[0,1];too long",
                "'dtype':'U8','shape':[1],'data_offsets':[1,2];starts at byte 1",
                "'dtype':'U8','shape':[4294967298],'data_offsets':[0,2];too large",
                "'dtype':'U8','shape':[65536,65536],'data_offsets':[0,2];too large",
                "'dtype':'U8','shape':[-2],'data_offsets':[0,2];no valid 'shape'",
                "'dtype':'U8','shape':[2.5],'data_offsets':[0,2];no valid 'shape'",
                "'dtype':'U8','shape':[[2]],'data_offsets':[0,2];no valid 'shape'",
                "'dtype':'U8','shape':2,'data_offsets':[0,2];no valid 'shape'",
                "'dtype':'U8','shape':[2],'data_offsets':[2,0];no valid 'data_offsets'",
                "'dtype':'U8','shape':[2],'data_offsets':[2];no valid 'data_offsets'",
                "'dtype':{},'shape':[2],'data_offsets':[0,2];no valid 'dtype'",
                "'dtype':'U8','shape':[2],'data_offsets':[0,2]},'x':{;Duplicate",
                "'dtype':;JSON is not valid"
            })
    void aHeaderThatLiesIsRefused(String entry, String cause) throws IOException {
        assertRefused(safetensors("{'x':{" + entry + "}}", "0102"), "t.safetensors", cause);
    }

    @Test
    void theNamesListedAreFewEscapedAndNearest() throws IOException {
        String layers = IntStream.range(0, 500)
                .mapToObj(i -> tensor("layer." + i + ".weight", "F32", "0", 0, 0))
                .collect(Collectors.joining(","));
        Path file =
                safetensors("{" + tensor("\\u001b[2J" + "x".repeat(9000), "U8", "0", 0, 0) + "," + layers + "}", "");
        assertRefused(file, "501 arrays", "'\\u001b[2Jxxx", "and 481 more");
        assertThat(Outcome.of("run", "sum", file).err()).hasSizeLessThan(1000);
        assertRefused(file + ":layer.412.wieght", "holds 'layer.412.weight'");
        assertRefused(file + ":377", "holds 'layer.377.weight'");
    }

    @Test
    void pathsAndNamesMayHoldColons() throws IOException {
        Path model = Files.move(
                safetensors("{" + tensor("dense//kernel:0", "U8", "1", 0, 1) + "}", "05"),
                Files.createDirectory(folder.resolve("12:00")).resolve("a:b.safetensors"));
        assertThat(values(model)).containsExactly(5);
        assertThat(values(model + ":dense//kernel:0")).containsExactly(5);
        assertThat(values(npy.f32("12:00/a:b.safetensors:x", "1,", 6))).containsExactly(6);
        assertRefused(npy.f32("a.npy", "1,", 1) + ":x", "a.npy:x: no such file", "have names");
        assertRefused(folder.resolve("gone.npz:x"), "gone.npz:x: no such file");
    }

    @Test
    void optionsTakeNamesAndMemchrTakesBytesWithoutOne() throws IOException {
        Path file = safetensors(
                "{" + tensor("w", "BF16", "1,1", 0, 2) + "," + tensor("b", "U8", "1", 2, 3) + "}", "404007");
        assertThat(Outcome.of("run", "matmul", file + ":w", file + ":w", "--bias", file + ":b")
                        .out())
                .isEqualTo("16.0\n");
        assertThat(Outcome.of("run", "memchr", file + ":b", "--byte", 7).out()).isEqualTo("0\n");
        assertThat(Outcome.of("run", "memchr", file, "--byte", 7).out()).isEqualTo(Files.size(file) - 1 + "\n");
    }

    @ParameterizedTest
    @CsvSource({
        "t.fvecs,01000000 0000c03f 01000000 000000c0,1.5,-2",
        "t.ivecs,01000000 07000000 01000000 feffffff,7,-2",
        "T.BVECS,01000000 07 01000000 fe,7,254"
    })
    void vectorsAreTheRowsOfAMatrix(String name, String hex, double first, double second) throws IOException {
        assertThat(read(hex(name, hex)).shape()).containsExactly(2, 1);
        assertThat(values(hex(name, hex))).containsExactly(first, second);
    }

    @Test
    void aLengthMayLieAcrossTwoReads() throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(7 * 70_000).order(LITTLE_ENDIAN);
        for (int i = 0; bytes.hasRemaining(); ) {
            bytes.putInt(3).put((byte) i++).put((byte) i++).put((byte) i++);
        }
        assertThat(values(Files.write(folder.resolve("t.bvecs"), bytes.array())))
                .isEqualTo(IntStream.range(0, 210_000).mapToDouble(i -> i % 256).toArray());
    }

    @ParameterizedTest
    @CsvSource({
        "t.fvecs,ffffff7f 00000000,truncated",
        "t.fvecs,ffffffff,claims -1 elements",
        "t.fvecs,00000000,claims 0 elements",
        "t.fvecs,01000000 00000000 02000000 00000000,vector 1 has 2 elements",
        "t.fvecs,'',the file is empty",
        "t.safetensors,ffffffffffffffff,the limit is 100000000",
        "t.safetensors,00e1f50500000000,truncated",
        "t.safetensors,0200000000000000 5b5d,not a JSON object",
        "t.npz,3132,not a valid .npz file"
    })
    void aFileOfAnotherKindIsRefused(String name, String hex, String cause) throws IOException {
        assertRefused(hex(name, hex), name, cause);
    }

    @Test
    void aFileThatGitHasNotFetchedIsToldApart() throws IOException {
        assertRefused(Files.writeString(folder.resolve("t.safetensors"), "version https://git-lfs\n"), "git lfs pull");
    }

    @Test
    void aFileCutAnywhereIsRefused() throws IOException {
        for (Path file : List.of(
                npz(ZipEntry.DEFLATED, npy.f32("a.npy", "1,", 1)),
                safetensors("{" + tensor("x", "F16", "1", 0, 2) + "}", "00be"),
                hex("t.fvecs", "02000000 0000c03f 000000c0"))) {
            byte[] whole = Files.readAllBytes(file);
            for (int length = 0; length < whole.length; length++) {
                Files.write(file, Arrays.copyOf(whole, length));
                assertThatThrownBy(() -> read(file)).isInstanceOf(CommandException.class);
            }
        }
    }
}
