package dev.himada;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.himada.api.DoubleMatrix;
import dev.himada.api.Doubles;
import dev.himada.api.FloatMatrix;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SolveTest {
    private static AdaptiveEngine engine;

    private final Random random = new Random(31);

    private interface Entries {
        double at(int row, int col);
    }

    @BeforeAll
    static void start(@TempDir Path home) {
        engine = Engines.quiet(home).threads(2).start();
    }

    @AfterAll
    static void close() {
        engine.close();
    }

    @BeforeEach
    void reset() {
        engine.resetSnapshot();
    }

    private static DoubleMatrix matrix(int rows, int cols, Entries entries) {
        return DoubleMatrix.of(
                IntStream.range(0, rows * cols)
                        .mapToDouble(i -> entries.at(i / cols, i % cols))
                        .toArray(),
                rows,
                cols);
    }

    private static double[] values(DoubleMatrix a) {
        return IntStream.range(0, a.rows() * a.cols())
                .mapToDouble(i -> a.get(i / a.cols(), i % a.cols()))
                .toArray();
    }

    private static FloatMatrix floats(DoubleMatrix a) {
        double[] values = values(a);
        float[] rounded = new float[values.length];
        for (int i = 0; i < values.length; i++) {
            rounded[i] = (float) values[i];
        }
        return FloatMatrix.of(rounded, a.rows(), a.cols());
    }

    private DoubleMatrix gaussian(int rows, int cols) {
        return matrix(rows, cols, (i, j) -> random.nextGaussian());
    }

    private static DoubleMatrix times(DoubleMatrix a, DoubleMatrix b) {
        DoubleMatrix c = DoubleMatrix.of(new double[a.rows() * b.cols()], a.rows(), b.cols());
        engine.matmul(a, b, c);
        return c;
    }

    /** Returns orthonormal columns, by Gram-Schmidt done twice. */
    private DoubleMatrix orthonormal(int rows, int cols) {
        double[][] q = new double[cols][];
        for (int j = 0; j < cols; j++) {
            q[j] = values(gaussian(1, rows));
            for (int p = 0; p < 2 * j; p++) {
                engine.axpy(-engine.dot(q[p % j], q[j]), q[p % j], q[j]);
            }
            engine.normalize(q[j], q[j]);
        }
        return matrix(rows, cols, (i, j) -> q[j][i]);
    }

    /** Returns a matrix for a method, with these singular values. */
    private DoubleMatrix suiting(String method, int n, IntToDoubleFunction sigma) {
        DoubleMatrix u = orthonormal(method.equals("qr") ? 2 * n + 1 : n, n);
        DoubleMatrix v = method.equals("cholesky") ? u : orthonormal(n, n);
        DoubleMatrix a = times(matrix(u.rows(), n, (i, j) -> u.get(i, j) * sigma.applyAsDouble(j)), v.transpose());
        return switch (method) {
            case "cholesky" -> matrix(n, n, (i, j) -> a.get(Math.min(i, j), Math.max(i, j)));
            case "substitution" -> n % 2 == 0 ? upper(a) : upper(a).transpose();
            default -> a;
        };
    }

    /** Returns the R of a square, by Givens rotations. */
    private static DoubleMatrix upper(DoubleMatrix a) {
        int n = a.cols();
        double[] r = values(a);
        for (int j = 0; j < n; j++) {
            for (int i = j + 1; i < n; i++) {
                double angle = Math.atan2(r[i * n + j], r[j * n + j]);
                double cos = Math.cos(angle);
                double sin = Math.sin(angle);
                for (int k = j; k < n; k++) {
                    double top = r[j * n + k];
                    r[j * n + k] = cos * top + sin * r[i * n + k];
                    r[i * n + k] = k == j ? 0 : cos * r[i * n + k] - sin * top;
                }
            }
        }
        return DoubleMatrix.of(r, n, n);
    }

    private static DoubleMatrix solve(DoubleMatrix a, DoubleMatrix b, boolean single) {
        if (single) {
            FloatMatrix x = FloatMatrix.of(new float[a.cols() * b.cols()], a.cols(), b.cols());
            engine.solve(floats(a), floats(b), x);
            return matrix(x.rows(), x.cols(), x::get);
        }
        DoubleMatrix x = DoubleMatrix.of(new double[a.cols() * b.cols()], a.cols(), b.cols());
        engine.solve(a, b, x);
        return x;
    }

    private static double norm(DoubleMatrix a, int col) {
        return IntStream.range(0, a.rows())
                .mapToDouble(i -> Math.abs(a.get(i, col)))
                .sum();
    }

    /** Returns the ratio of LAPACK's xGET02: ‖b − a·x‖ / (‖a‖·‖x‖·ε) in 1-norms, with its ε of half an ulp. */
    private static double residual(DoubleMatrix a, DoubleMatrix b, boolean single) {
        DoubleMatrix x = solve(a, b, single);
        DoubleMatrix product = times(a, x);
        DoubleMatrix rest = matrix(b.rows(), b.cols(), (i, j) -> b.get(i, j) - product.get(i, j));
        double size =
                IntStream.range(0, a.cols()).mapToDouble(j -> norm(a, j)).max().orElseThrow();
        return IntStream.range(0, b.cols())
                        .mapToDouble(j -> norm(rest, j) / size / norm(x, j))
                        .max()
                        .orElseThrow()
                / (single ? 0x1p-24 : 0x1p-53);
    }

    @ParameterizedTest
    @ValueSource(strings = {"substitution", "cholesky", "lu", "qr"})
    void residualsAreWithinLapacksThreshold(String method) {
        int[] orders = {2, 3, 16, 17, 50, 131, 300};
        for (int n : orders) {
            for (boolean single : new boolean[] {true, false}) {
                double least = (single ? 0x1p-24 : 0x1p-53) / 1e-4;
                List<IntToDoubleFunction> spectra = List.of(
                        j -> 1 + j / (double) n,
                        j -> Math.pow(least, j / (n - 1.0)),
                        j -> j == 0 ? least : 1,
                        j -> j == 0 ? 1 : least);
                for (IntToDoubleFunction sigma : n < 300 ? spectra : spectra.subList(1, 2)) {
                    DoubleMatrix a = suiting(method, n, sigma);
                    DoubleMatrix b = times(a, gaussian(n, new int[] {1, 5, 70}[random.nextInt(3)]));
                    assertThat(residual(a, b, single)).as("order %d", n).isLessThan(30);
                }
            }
        }
        assertThat(engine.snapshot().solves()).containsOnlyKeys(method);
        assertThat(engine.snapshot().solveFallbacks()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"cholesky", "lu", "qr"})
    void smallSystemsOfEverySizeAreSolved(String method) {
        for (int n = 2; n <= 65; n++) {
            for (boolean single : new boolean[] {true, false}) {
                DoubleMatrix a = suiting(method, n, j -> 1 + 10 * j);
                assertThat(residual(a, times(a, gaussian(n, 1 + n % 4)), single))
                        .as("order %d", n)
                        .isLessThan(30);
            }
        }
        assertThat(engine.snapshot().solves()).containsExactly(entry(method, 128L));
    }

    @Test
    void aSmallSystemTakesStridedAndTransposedViews() {
        DoubleMatrix a = gaussian(9, 9).slice(1, 2, 6, 6).transpose();
        DoubleMatrix wanted = gaussian(6, 2);
        DoubleMatrix b = gaussian(6, 5).slice(0, 1, 6, 2);
        engine.matmul(a, wanted, b);
        for (DoubleMatrix x : List.of(gaussian(2, 6).transpose(), gaussian(7, 3).slice(1, 1, 6, 2), b)) {
            engine.solve(a, b, x);
            assertThat(values(x)).containsExactly(values(wanted), within(1e-10));
        }
    }

    /** Its rows are values of polynomials, so their differences vanish. */
    @ParameterizedTest
    @ValueSource(ints = {3, 4, 5, 6, 8, 32})
    void aSmallMatrixOfWholeNumbersIsSingular(int n) {
        DoubleMatrix a = matrix(n, n, (i, j) -> Math.pow(i + 1, j % Math.min(n - 1, 4)) + j);
        for (boolean single : new boolean[] {true, false}) {
            assertThatThrownBy(() -> solve(a, matrix(n, 1, a::get), single)).hasMessageContaining("singular");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 6, 7, 8, 12, 60, 200})
    void wilkinsonsMatrixFallsBackOnQr(int n) {
        DoubleMatrix a = matrix(n, n, (i, j) -> i == j || j == n - 1 ? 1 : i > j ? -1 : 0);
        assertThat(residual(a, gaussian(n, 2), false)).isLessThan(30);
        assertThat(residual(a, gaussian(n, 2), true)).isLessThan(30);
        if (n >= 8) {
            assertThat(engine.snapshot().solves()).containsExactly(entry("qr", 2L));
            assertThat(engine.snapshot().toJson()).contains("\"element-growth\"");
        }
    }

    @Test
    void aSymmetricMatrixThatIsNotDefiniteFallsBackOnLu() {
        DoubleMatrix a = suiting("cholesky", 150, j -> j == 9 ? -0.5 : 1);
        assertThat(residual(a, gaussian(150, 1), false)).isLessThan(30);
        assertThat(engine.snapshot().solves()).containsExactly(entry("lu", 1L));
        assertThat(engine.snapshot().solveFallbacks()).containsExactly(entry("not-positive-definite", 1L));
    }

    /** The data are Longley's, as statsmodels has them, and the coefficients are NIST's. */
    @Test
    void longleysCoefficientsAreMetToNineDigits() throws IOException {
        assumeTrue(System.getenv("LONGLEY") != null, "needs LONGLEY to name longley.csv");
        List<String[]> years = Files.readAllLines(Path.of(System.getenv("LONGLEY"))).stream()
                .skip(1)
                .map(line -> line.split(","))
                .toList();
        DoubleMatrix x = solve(
                matrix(16, 7, (i, j) -> j == 0 ? 1 : Double.parseDouble(years.get(i)[j + 1])),
                matrix(16, 1, (i, j) -> Double.parseDouble(years.get(i)[1])),
                false);
        double[] certified = {
            -3482258.63459582,
            15.0618722713733,
            -0.0358191792925910,
            -2.02022980381683,
            -1.03322686717359,
            -0.0511041056535807,
            1829.15146461355
        };
        for (int i = 0; i < certified.length; i++) {
            assertThat(x.get(i, 0)).isCloseTo(certified[i], withinPercentage(1e-7));
        }
    }

    @Test
    void theResidualOfLeastSquaresIsOrthogonalToTheColumns() {
        DoubleMatrix a = gaussian(500, 90);
        DoubleMatrix b = gaussian(500, 3);
        DoubleMatrix fitted = times(a, solve(a, b, false));
        assertThat(values(times(a.transpose(), fitted)))
                .containsExactly(values(times(a.transpose(), b)), within(1e-11));
    }

    @ParameterizedTest
    @CsvSource({"3,3", "4,4", "9,9", "40,40", "200,200", "4,2", "30,3", "300,100", "20000,3"})
    void aMatrixOfTooLowARankIsSingular(int m, int n) {
        for (int round = 0; round < (m * n < 2000 ? 60 : 4); round++) {
            DoubleMatrix base = gaussian(m, n);
            DoubleMatrix thin = gaussian(m, n - 1);
            DoubleMatrix a = switch (round % 4) {
                case 0 -> times(thin, gaussian(n - 1, n));
                case 1 -> matrix(m, n, (i, j) -> j == n - 1 ? 3 * base.get(i, 0) : base.get(i, j));
                case 2 -> m == n ? times(thin, thin.transpose()) : matrix(m, n, (i, j) -> 0.1);
                default -> matrix(m, n, (i, j) -> j == 1 ? 0 : base.get(i, j));
            };
            double[] x = values(gaussian(n, 1));
            double[] before = x.clone();
            assertThatThrownBy(() -> engine.solve(a, gaussian(m, 1), DoubleMatrix.of(x, n, 1)), "round %d", round)
                    .isInstanceOf(ArithmeticException.class)
                    .hasMessageContainingAll("singular", "estimated condition");
            assertThat(x).isEqualTo(before);
            assertThatThrownBy(() -> solve(a, gaussian(m, 1), true), "round %d", round)
                    .hasMessageContaining("singular");
        }
    }

    @Test
    void illConditionThatNoPivotShowsIsFound() {
        DoubleMatrix a = matrix(80, 80, (i, j) -> i == j ? 1 : i < j ? -1 : 0);
        assertThatThrownBy(() -> engine.factor(a)).hasMessageContaining("singular");
    }

    @ParameterizedTest
    @ValueSource(strings = {"substitution", "cholesky", "lu", "qr"})
    void scalesChangeNothing(String method) {
        for (int n : new int[] {5, 40}) {
            DoubleMatrix a = suiting(method, n, j -> 1 + j);
            DoubleMatrix b = times(a, matrix(n, 1, (i, j) -> 1));
            for (double scale : new double[] {1e200, 1e-200, 1e305, 1e-305}) {
                DoubleMatrix x = solve(
                        matrix(a.rows(), n, (i, j) -> a.get(i, j) * scale),
                        matrix(a.rows(), 1, (i, j) -> b.get(i, 0) * scale),
                        false);
                assertThat(Arrays.stream(values(x))).allMatch(value -> Math.abs(value - 1) < 1e-12);
            }
            IntToDoubleFunction unit = j -> Math.pow(1e150, j % 3 - 1);
            DoubleMatrix x = solve(matrix(a.rows(), n, (i, j) -> a.get(i, j) * unit.applyAsDouble(j)), b, false);
            assertThat(IntStream.range(0, n)).allMatch(j -> Math.abs(x.get(j, 0) * unit.applyAsDouble(j) - 1) < 1e-12);
            if (a.rows() == n) {
                DoubleMatrix y = solve(
                        matrix(n, n, (i, j) -> a.get(i, j) * unit.applyAsDouble(i)),
                        matrix(n, 1, (i, j) -> b.get(i, 0) * unit.applyAsDouble(i)),
                        false);
                assertThat(Arrays.stream(values(y))).allMatch(value -> Math.abs(value - 1) < 1e-12);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {Double.NaN, Double.POSITIVE_INFINITY})
    void aValueThatIsNotFiniteIsNamed(double bad) {
        for (String method : List.of("substitution", "cholesky", "lu", "qr")) {
            DoubleMatrix a = suiting(method, 20, j -> 1 + j);
            DoubleMatrix spoilt = matrix(a.rows(), 20, (i, j) -> i * j == 6 && i + j == 5 ? bad : a.get(i, j));
            assertThatThrownBy(() -> solve(spoilt, gaussian(a.rows(), 1), false))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessage("a is not finite: it has " + bad + " at row 3, column 2");
            assertThatThrownBy(() -> solve(a, matrix(a.rows(), 1, (i, j) -> bad), false))
                    .hasMessageStartingWith("b is not finite");
        }
    }

    @Test
    void otherRefusalsNameTheirCause() {
        assertThatThrownBy(() -> solve(gaussian(2, 3), gaussian(2, 1), false)).hasMessageContaining("wide");
        assertThatThrownBy(() -> solve(gaussian(3, 3), gaussian(2, 1), false)).hasMessage("a has 3 rows but b has 2");
        assertThatThrownBy(() -> solve(matrix(1, 1, (i, j) -> 1e-200), matrix(1, 1, (i, j) -> 1e200), false))
                .hasMessage("the solution overflows f64");
    }

    @Test
    void transposedViewsDivideFromTheRightAndLeaveTheInputsAlone() {
        try (Arena arena = Arena.ofConfined()) {
            double[] values = values(gaussian(337, 340));
            DoubleMatrix a = DoubleMatrix.of(
                    Doubles.of(arena.allocate(8L * values.length, 8).copyFrom(MemorySegment.ofArray(values))),
                    337,
                    340);
            DoubleMatrix wanted = gaussian(4, 337);
            DoubleMatrix b = times(wanted, a.slice(0, 2, 337, 337));
            double[] before = values(b);
            DoubleMatrix x = gaussian(6, 350).slice(1, 3, 4, 337);
            engine.solve(a.slice(0, 2, 337, 337).transpose(), b.transpose(), x.transpose());
            assertThat(values(x)).containsExactly(values(wanted), within(1e-8));
            assertThat(values(a)).isEqualTo(values);
            assertThat(values(b)).isEqualTo(before);
        }
    }

    @Test
    void aKeptFactorisationOutlivesItsMatrixAndOtherSolves() {
        double[] values = values(gaussian(100, 100));
        DoubleMatrix a = DoubleMatrix.of(values, 100, 100);
        DoubleMatrix wanted = gaussian(100, 2);
        DoubleMatrix b = times(a, wanted);
        var unused = solve(gaussian(100, 100), b, false);
        DoubleFactorization kept = engine.factor(a);
        Arrays.fill(values, 0);
        unused = solve(gaussian(100, 100), b, false);
        kept.solve(b, b);
        assertThat(values(b)).containsExactly(values(wanted), within(1e-9));
    }
}
