package dev.himada.netlib;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.himada.AdaptiveEngine;
import dev.himada.netlib.routines.RoutedBlas;
import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.blas.JavaBLAS;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares each routine with netlib's translation of the reference BLAS. Small integers make every result exact. */
class HimadaBlasTest {
    private static final BLAS REFERENCE = reference();

    private final Random random = new Random(18);

    private static BLAS reference() {
        try {
            Method instance = Class.forName("dev.ludovic.netlib.blas.F2jBLAS").getMethod("getInstance");
            instance.setAccessible(true);
            return (BLAS) instance.invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    /** An array's offset is the argument that follows it. */
    private record Data(int length, boolean nan) {}

    private int step() {
        return random.nextInt(4) > 0 ? 1 : random.nextBoolean() ? 2 : -1;
    }

    private List<Object> vector(int n, boolean nan) {
        int step = step();
        return List.of(new Data(n * Math.abs(step), nan), step);
    }

    private List<Object> matrix(int rows, int cols, boolean nan) {
        int leading = Math.max(1, rows) + random.nextInt(3);
        return List.of(new Data(leading * cols, nan), leading);
    }

    private String oneOf(String letters) {
        return String.valueOf(letters.charAt(random.nextInt(letters.length())));
    }

    /** What a zero alpha or beta says must not be read is NaN. */
    private List<Object> arguments(String routine) {
        int scale = routine.equals("gemm")
                ? 40
                : routine.matches("s[py]r") ? 640 : routine.matches("ge.*|spmv") ? 200 : 9000;
        int m = random.nextInt(1, scale);
        int n = random.nextInt(8) == 0 ? random.nextInt(3) : random.nextInt(scale / 2, scale);
        int k = random.nextInt(1, scale);
        double alpha = random.nextInt(-1, 4);
        double beta = random.nextInt(-1, 3);
        String first = oneOf("NnTtC");
        String second = oneOf("NT");
        boolean plain = first.equalsIgnoreCase("N");
        boolean noA = alpha == 0;
        return switch (routine) {
            case "axpy" -> List.of(n, alpha, vector(n, noA), vector(n, false));
            case "copy", "dot" -> List.of(n, vector(n, false), vector(n, false));
            case "nrm2" -> List.of(n, vector(n, false));
            case "scal" -> List.of(n, alpha, vector(n, false));
            case "gemv" ->
                List.of(
                        first,
                        m,
                        n,
                        alpha,
                        matrix(m, n, noA),
                        vector(plain ? n : m, noA),
                        beta,
                        vector(plain ? m : n, beta == 0));
            case "gemm" ->
                List.of(
                        first,
                        second,
                        m,
                        n,
                        k,
                        alpha,
                        plain ? matrix(m, k, noA) : matrix(k, m, noA),
                        second.equals("N") ? matrix(k, n, noA) : matrix(n, k, noA),
                        beta,
                        matrix(m, n, beta == 0));
            case "ger" -> List.of(m, n, alpha, vector(m, noA), vector(n, noA), matrix(m, n, false));
            case "syr" -> List.of(oneOf("UuLl"), n, alpha, vector(n, noA), matrix(n, n, false));
            case "spr" -> List.of(oneOf("UuLl"), n, alpha, vector(n, noA), new Data(n * (n + 1) / 2, false));
            default ->
                List.of(
                        oneOf("UuLl"),
                        n,
                        alpha,
                        new Data(n * (n + 1) / 2, noA),
                        vector(n, noA),
                        beta,
                        vector(n, beta == 0));
        };
    }

    private static Object[] make(List<Object> described, boolean floats, boolean offsets, long seed) {
        Random values = new Random(seed);
        List<Object> arguments = new ArrayList<>();
        described.stream()
                .flatMap(part -> part instanceof List<?> parts ? parts.stream() : Stream.of(part))
                .forEach(part -> {
                    if (part instanceof Data data) {
                        int offset = offsets ? values.nextInt(4) : 0;
                        Object array = Array.newInstance(floats ? float.class : double.class, offset + data.length + 1);
                        for (int i = 0; i < Array.getLength(array); i++) {
                            Array.setFloat(array, i, data.nan ? Float.NaN : values.nextInt(-4, 5));
                        }
                        arguments.addAll(offsets ? List.of(array, offset) : List.of(array));
                    } else {
                        arguments.add(floats && part instanceof Double number ? (Object) number.floatValue() : part);
                    }
                });
        return arguments.toArray();
    }

    /** Returns the result and every array, with no sign on the zeros. */
    private static double[] call(BLAS blas, String name, Object[] arguments) throws ReflectiveOperationException {
        Object result = Stream.of(BLAS.class.getMethods())
                .filter(method -> method.getName().equals(name) && method.getParameterCount() == arguments.length)
                .findFirst()
                .orElseThrow()
                .invoke(blas, arguments);
        DoubleStream.Builder all =
                DoubleStream.builder().add(result instanceof Number number ? number.doubleValue() : 0);
        for (Object argument : arguments) {
            for (int i = 0; argument.getClass().isArray() && i < Array.getLength(argument); i++) {
                all.add(Array.getDouble(argument, i) + 0.0);
            }
        }
        return all.build().toArray();
    }

    @ParameterizedTest
    @ValueSource(strings = {"axpy", "copy", "dot", "nrm2", "scal", "gemv", "gemm", "ger", "syr", "spr", "spmv"})
    void agreesWithTheReference(String routine) throws ReflectiveOperationException {
        for (int round = 0; round < (routine.equals("gemm") ? 200 : 50); round++) {
            // What Himada passes on goes to the reference: OpenBLAS reads what a zero alpha says to ignore, and
            // netlib's
            // spmv mistakes a negative stride. But a triangle is updated in another way beside netlib's Vector API
            // code.
            BLAS ours = routine.matches("s[py]r") && round % 4 < 2
                    ? JavaBLAS.getInstance()
                    : new RoutedBlas(REFERENCE, AdaptiveEngine::shared);
            List<Object> described = arguments(routine);
            boolean floats = round % 2 == 0;
            String name = (floats ? "s" : "d") + routine;
            double[] expected = call(REFERENCE, name, make(described, floats, round % 3 > 0, round));
            double[] actual = call(ours, name, make(described, floats, round % 3 > 0, round));
            assertThat(actual[0])
                    .as("%s%s", name, described)
                    .isCloseTo(expected[0], withinPercentage(routine.equals("nrm2") ? 1e-2 : 0));
            assertThat(Arrays.mismatch(actual, 1, actual.length, expected, 1, expected.length))
                    .as("%s%s", name, described)
                    .isEqualTo(-1);
        }
    }

    @Test
    void netlibHandsItOutAndItRunsOnTheGivenEngine(@TempDir Path home) {
        assertThat(HimadaBlas.isActive()).isTrue();
        assertThat(HimadaBlas.create()).isInstanceOf(RoutedBlas.class);
        assertThat(JavaBLAS.getInstance()).isInstanceOf(RoutedBlas.class);
        try (AdaptiveEngine engine = AdaptiveEngine.builder().home(home).start()) {
            BLAS blas = HimadaBlas.create(engine);
            double[] a = new double[64 * 64];
            blas.dgemm("N", "T", 64, 64, 64, 1, a, 64, a, 64, 0, a.clone(), 64);
            assertThat(engine.snapshot().buckets())
                    .anyMatch(bucket -> bucket.family().equals("matmul.f64"));
            assertThatThrownBy(() -> blas.dgemm("N", "N", 64, 64, 64, 1, a, 63, a, 64, 0, a.clone(), 64))
                    .isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> blas.daxpy(5000, 1, a, 1, a.clone(), 1))
                    .isInstanceOf(IndexOutOfBoundsException.class);
            assertThat(blas.dasum(2, new double[] {1, -2}, 1)).isEqualTo(3);
        }
    }
}
