package dev.himada.workloads.timing;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.internal.jdk21.Jdk21;
import dev.himada.tools.timing.PeerFunction;
import dev.himada.tools.workload.RandomBytes;
import dev.himada.tools.workload.VoidCall;
import dev.himada.workloads.MiniLm;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleSupplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.lucene.util.VectorUtil;

/**
 * Lucene's, SimSIMD's and Jlama's kernels on narrow numbers. Their speed does not depend on the values. Each is given its query
 * or its activations already rounded, which Himada does within its call.
 */
@SuppressWarnings("restricted") // The peers are native libraries.
final class NarrowPeers {

    private static final int COLS = MiniLm.WIDTH;
    private static final int BLOCK = 32;

    private NarrowPeers() {}

    private static final class SimSimd {
        static final SymbolLookup LIBRARY = SymbolLookup.libraryLookup(
                Path.of(Objects.requireNonNull(System.getenv("SIMSIMD"), "SIMSIMD must name the library")),
                Arena.global());
        static final MethodHandle DOT = link("simsimd_dot_i8");
        static final MethodHandle HAMMING = link("simsimd_hamming_b8");

        /** Bare addresses are the cheapest way to pass the operands. */
        private static MethodHandle link(String name) {
            return Linker.nativeLinker()
                    .downcallHandle(
                            PeerFunction.find(LIBRARY, name),
                            FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                            Jdk21.criticalOption(false));
        }
    }

    private static int rowBytes(String kind) {
        return kind.equals("int8") ? COLS : kind.equals("int4") ? COLS / 2 : COLS / Byte.SIZE;
    }

    static VoidCall lucene(String kind, int count) {
        byte[][] rows = IntStream.range(0, count)
                .mapToObj(i -> RandomBytes.array(rowBytes(kind), i))
                .toArray(byte[][]::new);
        byte[] query = new byte[kind.equals("binary") ? COLS / 2 : kind.equals("hamming") ? COLS / Byte.SIZE : COLS];
        Arrays.fill(query, (byte) 5);
        ToIntFunction<byte[]> score = switch (kind) {
            case "int8" -> row -> VectorUtil.dotProduct(query, row);
            case "int4" -> row -> VectorUtil.int4DotProductSinglePacked(query, row);
            case "binary" -> row -> (int) VectorUtil.int4BitDotProduct(query, row);
            default -> row -> VectorUtil.xorBitCount(query, row);
        };
        float[] out = new float[count];
        return () -> {
            for (int i = 0; i < count; i++) {
                out[i] = (float) score.applyAsInt(rows[i]);
            }
        };
    }

    static VoidCall simsimd(String kind, int count) {
        int bytes = rowBytes(kind);
        long rows = random((count + 1L) * bytes).address();
        MemorySegment out = Arena.global().allocate(MemoryLayout.sequenceLayout(count, JAVA_DOUBLE));
        boolean dot = kind.equals("int8");
        return () -> {
            try {
                for (long i = 0; i < count; i++) {
                    if (dot) {
                        SimSimd.DOT.invokeExact(
                                rows, rows + (i + 1) * bytes, (long) bytes, out.address() + i * Double.BYTES);
                    } else {
                        SimSimd.HAMMING.invokeExact(
                                rows, rows + (i + 1) * bytes, (long) bytes, out.address() + i * Double.BYTES);
                    }
                }
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
        };
    }

    private static MemorySegment random(long bytes) {
        return Arena.global().allocate(bytes, 64).copyFrom(MemorySegment.ofArray(RandomBytes.array(bytes, 1)));
    }

    /** In floats and in bf16, these bytes are an ordinary number. */
    private static MemorySegment ordinary(long bytes) {
        return Arena.global().allocate(bytes, 64).fill((byte) 0x3F);
    }

    /** Returns Jlama's product of one row with the next layer's bf16 or int4 weights, with a share of the columns on each thread. */
    static DoubleSupplier jlama(String kind, int threads, boolean avx512) throws IOException {
        Path file = Files.createTempFile("jlama", ".so");
        try (InputStream in =
                Objects.requireNonNull(NarrowPeers.class.getResourceAsStream("/META-INF/native/lib/libjlama.so"))) {
            Files.write(file, in.readAllBytes());
        }
        SymbolLookup library = SymbolLookup.libraryLookup(file, Arena.global());
        Files.delete(file);
        boolean int4 = kind.equals("int4");
        int flags = avx512 ? 6 : 2;
        int k = Layers.DEPTH;
        int n = Layers.WIDTH;
        int share = n / threads;
        MemorySegment in = ordinary((long) k * Float.BYTES);
        MemorySegment out = ordinary((long) n * Float.BYTES);
        return Layers.inTurn(kind, () -> {
            MemorySegment weights = int4 ? random((long) k * n / 2) : ordinary(2L * k * n);
            MemorySegment scales = ordinary(int4 ? (long) k * n / BLOCK * Float.BYTES : 1);
            List<PeerFunction> shares = IntStream.range(0, threads)
                    .mapToObj(thread -> int4
                            ? List.<Object>of(
                                    flags,
                                    in,
                                    in,
                                    0,
                                    scales,
                                    weights,
                                    0,
                                    out,
                                    0,
                                    1,
                                    thread * share,
                                    share,
                                    k,
                                    k,
                                    k / BLOCK,
                                    k / 2,
                                    k / BLOCK,
                                    n)
                            : List.<Object>of(
                                    flags,
                                    in,
                                    0,
                                    weights,
                                    0,
                                    MemorySegment.NULL,
                                    out,
                                    0,
                                    1,
                                    thread * share,
                                    share,
                                    k,
                                    k,
                                    k,
                                    n))
                    .map(arguments ->
                            PeerFunction.of(library, int4 ? "gemm_q8_q4" : "gemm_f32_bf16", arguments.toArray()))
                    .toList();
            return VoidCall.of(() -> shares.parallelStream().forEach(PeerFunction::run));
        });
    }
}
