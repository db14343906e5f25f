package dev.himada.forked;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import dev.himada.Jvm;
import dev.himada.api.ByteMatrix;
import dev.himada.api.Bytes;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatWeights;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.internal.parallel.Workers;
import dev.himada.kernels.vector.VectorBackend;
import dev.himada.ops.FamiliesF32;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A mapped file that loses its pages gives each call on it an error, and the engine goes on working. */
class TruncatedFileTest {
    public static final class Program {
        private static final int SIDE = 384;
        private static final int LENGTH = SIDE * SIDE;
        private static final float[] VALUES = new float[LENGTH];
        private static final float[] OUT = new float[LENGTH];

        /** Each call uses the segment, and leaves its result in OUT. */
        private static Map<String, Consumer<MemorySegment>> calls(AdaptiveEngine engine) {
            FloatMatrix other = FloatMatrix.of(VALUES, SIDE, SIDE);
            FloatMatrix out = FloatMatrix.of(OUT, SIDE, SIDE);
            Floats query = Floats.of(VALUES, 0, SIDE);
            Floats outRow = Floats.of(OUT, 0, SIDE);
            int[] ids = new int[10 * SIDE];
            FloatWeights weights = FloatWeights.pack(other, Encoding.INT8);
            Map<String, Consumer<MemorySegment>> calls = new LinkedHashMap<>();
            calls.put("dot", s -> OUT[0] = engine.dot(Floats.of(s), Floats.of(VALUES)));
            calls.put("byte dot", s -> OUT[0] = engine.dot(Bytes.of(s), Bytes.of(s)));
            calls.put("argmax", s -> OUT[0] = engine.argmax(Floats.of(s)));
            calls.put("add", s -> engine.add(Floats.of(s), Floats.of(VALUES), Floats.of(OUT)));
            calls.put("softmax", s -> engine.softmax(matrix(s), out));
            calls.put("gemv", s -> engine.gemv(matrix(s), query, outRow));
            calls.put("matmul", s -> engine.matmul(matrix(s), matrix(s), out));
            calls.put("narrow matmul", s -> engine.matmul(matrix(s), weights, out));
            calls.put("column sums", s -> engine.columnSums(matrix(s), outRow));
            calls.put("score", s -> engine.score(Metric.DOT, query, FloatCorpus.of(matrix(s)), outRow));
            calls.put("screen", s -> engine.topK(Metric.DOT, other, FloatCorpus.of(matrix(s)), 10, ids, OUT));
            calls.put(
                    "byte rows",
                    s -> engine.score(
                            Metric.DOT,
                            query,
                            FloatCorpus.of(
                                    ByteMatrix.of(Bytes.of(s), SIDE, 4 * SIDE).slice(0, 0, SIDE, SIDE)),
                            outRow));
            calls.put(
                    "encoded rows",
                    s -> engine.score(
                            Metric.DOT,
                            query,
                            FloatCorpus.of(EncodedMatrix.ofUnsignedBytes(Bytes.of(s), 4 * SIDE, SIDE)),
                            Floats.of(OUT, 0, 4 * SIDE)));
            calls.put(
                    "formula",
                    s -> engine.formula("y = 2 * x + y")
                            .bind()
                            .set("x", Floats.of(s))
                            .set("y", OUT)
                            .run());
            calls.put("typed view", s -> OUT[0] = engine.sum(Floats.of(s)));
            calls.put(
                    "bare address",
                    s -> OUT[0] = engine.sum(Floats.of(
                            s.isNative() ? MemorySegment.ofAddress(s.address()).reinterpret(s.byteSize()) : s)));
            calls.put("output", s -> engine.clamp(Floats.of(VALUES), -9, 9, Floats.of(s)));
            return calls;
        }

        private static FloatMatrix matrix(MemorySegment segment) {
            return FloatMatrix.of(Floats.of(segment), SIDE, SIDE);
        }

        public static void main(String[] args) throws Exception {
            Random random = new Random(23);
            for (int i = 0; i < LENGTH; i++) {
                VALUES[i] = random.nextInt(9) - 4;
            }
            Path file = Files.createFile(Path.of(args[0]));
            try (AdaptiveEngine engine = AdaptiveEngine.builder().threads(2).start();
                    FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                engine.backends();
                for (var call : calls(engine).entrySet()) {
                    // The segment of a typed view does not know that it is mapped.
                    MemorySegment mapped = call.getKey().equals("typed view")
                            ? MemorySegment.ofBuffer(channel.map(FileChannel.MapMode.READ_WRITE, 0, 4L * LENGTH)
                                    .asFloatBuffer())
                            : channel.map(FileChannel.MapMode.READ_WRITE, 0, 4L * LENGTH, Arena.ofShared());
                    mapped.copyFrom(MemorySegment.ofArray(VALUES));
                    call.getValue().accept(MemorySegment.ofArray(VALUES));
                    float[] expected = OUT.clone();
                    Arrays.fill(OUT, 0);
                    call.getValue().accept(mapped);
                    boolean right = Arrays.equals(OUT, expected);
                    channel.truncate(LENGTH);
                    try {
                        call.getValue().accept(mapped);
                        System.out.println(call.getKey() + " missed the fault");
                    } catch (InternalError e) {
                        Arrays.fill(OUT, 0);
                        call.getValue().accept(MemorySegment.ofArray(VALUES));
                        System.out.println(
                                call.getKey() + (right && Arrays.equals(OUT, expected) ? " recovered" : " is wrong"));
                    }
                    Arrays.fill(OUT, 0);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"native", "scalar"})
    void everyKindOfCallThrows(String backend, @TempDir Path home) throws Exception {
        Jvm.Result result = Jvm.run(
                home,
                Program.class,
                List.of("-Dhimada.backends=" + backend, "-XX:TieredStopAtLevel=1"),
                home.resolve("data").toString());

        assertThat(result.out().lines()).hasSize(17).allMatch(line -> line.endsWith(" recovered"));
    }

    @Test
    void theVectorApiWhoseFaultsEndTheJvmIsNotUsedOnMappedFiles() throws Exception {
        assertThat(new VectorBackend().open().variants(FamiliesF32.DOT, Workers.NONE))
                .isNotEmpty()
                .allMatch(variant -> variant.kernels().apply(Storage.MAPPED) == null);
    }
}
