package dev.himada.formula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.himada.call.FormulaBinding;
import dev.himada.internal.check.Expected;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.map.MapOperation;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FunctionAccuracyTest {
    private static final List<Element> TYPES = List.of(Element.F32, Element.F64);

    private static final double[] SPECIAL = {
        0,
        1,
        2,
        3,
        0.5,
        2.5,
        1e-30,
        1e30,
        16_777_215,
        0x1p53 - 1,
        Float.MIN_VALUE,
        Float.MAX_VALUE,
        Double.MIN_VALUE,
        Double.MAX_VALUE,
        Double.NaN,
        Double.POSITIVE_INFINITY
    };

    private record Case(double x, double y, Expected expected) {}

    private static void check(String expression, Element type, List<Case> cases) {
        Object x = Memory.onHeap(type, cases.size()).array;
        Object y = Memory.onHeap(type, cases.size()).array;
        for (int i = 0; i < cases.size(); i++) {
            type.set(x, i, cases.get(i).x);
            type.set(y, i, cases.get(i).y);
        }
        assertThat(cases).isNotEmpty();
        for (String variant : Variants.NAMES.stream()
                .filter(name -> !name.matches(".*-(mt|stream)"))
                .toList()) {
            Object out = Memory.onHeap(type, cases.size()).array;
            FormulaBinding binding = Variants.bind(variant, "unused = y; out = " + expression);
            binding.set("x", type, x, cases.size());
            binding.set("y", type, y, cases.size());
            binding.set("out", type, out, cases.size());
            binding.run();
            for (int i = 0; i < cases.size(); i++) {
                if (!cases.get(i).expected.accepts(type.get(out, i))) {
                    fail("%s of %s in %s gave %s for %s", expression, type, variant, type.get(out, i), cases.get(i));
                }
            }
        }
    }

    private static double draw(SplittableRandom random, Element type, int kind) {
        return type.round(
                switch (kind) {
                    case 0 -> random.nextDouble(-1, 1);
                    case 1 -> random.nextDouble(-6, 6);
                    case 2 -> random.nextDouble(-40, 40);
                    case 3 -> random.nextInt(60_000) * Math.PI / 2;
                    default ->
                        type == Element.F32
                                ? Float.intBitsToFloat(random.nextInt())
                                : Double.longBitsToDouble(random.nextLong());
                });
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.MATCH_ALL,
            names = "FLOOR|CEIL|EXPM1|LOG1P|A?(SIN|COS|TAN)|ATAN2|ERFC?|NORMCDF|POW")
    void aFunctionKeepsItsBoundAndJavasSpecialCases(MapOperation op) {
        SplittableRandom random = new SplittableRandom(26);
        for (Element type : TYPES) {
            List<Case> cases = new ArrayList<>();
            int signed = 2 * SPECIAL.length;
            // A strip that has one large angle is computed in another way, so each kind fills whole strips.
            for (int i = 0; i < 5 * 1024 + signed * signed; i++) {
                boolean special = i >= 5 * 1024;
                double x =
                        special ? type.round(SPECIAL[i % signed / 2]) * (1 - i % 2 * 2) : draw(random, type, i / 1024);
                int j = i / signed % signed;
                double y = special ? type.round(SPECIAL[j / 2]) * (1 - j % 2 * 2) : draw(random, type, i % 5);
                if (op == MapOperation.POW && !special && i % 2 == 0) {
                    x = Math.abs(x);
                    y = type.round(
                            random.nextDouble(-1, 1) * Math.log(type.precision().minValue()) / Math.log(x));
                }
                cases.add(new Case(x, y, op.expected(type, x, y, 0, 0)));
            }
            check(op.label() + (op.inputs() == 2 ? "(x, y)" : "(x)"), type, cases);
        }
    }

    @Test
    void aPowerOfWholeNumbersIsExactIfTheTypeCanHoldIt() {
        for (Element type : TYPES) {
            List<Case> cases = new ArrayList<>();
            for (int x = -300; x <= 300; x++) {
                for (int y = 1; y <= 40; y++) {
                    BigInteger power = BigInteger.valueOf(x).pow(y);
                    int digits = power.abs().bitLength() - power.getLowestSetBit();
                    if (digits <= (type == Element.F32 ? Float.PRECISION : Double.PRECISION)) {
                        cases.add(new Case(x, y, Expected.exactly(type.round(power.doubleValue()))));
                    }
                }
            }
            check("pow(x, y)", type, cases);
        }
    }

    /** The values are from mpmath, at 30 digits. */
    @Test
    void theFarTailOfTheNormalDistributionKeepsItsDigits() {
        List<Case> cases = Stream.of(
                        new double[] {-10, 7.619853024160525e-24},
                        new double[] {-37.5, 4.605353009581955e-308},
                        new double[] {-3, 0.0013498980316300946})
                .map(known -> new Case(known[0], 0, Expected.near(known[1], 16 * Math.ulp(known[1]))))
                .toList();
        check("normcdf(x)", Element.F64, cases);
        check(
                "normcdf(x)",
                Element.F32,
                List.of(
                        new Case(-10, 0, Expected.near(7.619853e-24, 16 * Math.ulp(7.6e-24f))),
                        new Case(0, 0, Expected.exactly(0.5))));
    }

    /** NumPy's files give each input and its rounded result as bits, and the ulps by which a library may differ. */
    @ParameterizedTest
    @ValueSource(strings = {"arccos", "arcsin", "arctan", "cos", "exp", "expm1", "log", "log1p", "sin", "tan", "tanh"})
    void numPysAccuracyFilesPass(String function) throws IOException {
        Optional<Path> file = Stream.of("core", "_core")
                .map(core -> Path.of(
                        "/usr/lib/python3/dist-packages/numpy",
                        core,
                        "tests/data",
                        "umath-validation-set-" + function + ".csv"))
                .filter(Files::exists)
                .findAny();
        assumeTrue(file.isPresent() || System.getenv("CI_REQUIRE_NUMPY") != null, "python3-numpy is not installed");
        for (Element type : TYPES) {
            List<Case> cases = new ArrayList<>();
            for (String line : Files.readAllLines(file.orElseThrow())) {
                String[] fields = line.split(",", -1);
                if (fields[0].equals("np.float" + Byte.SIZE * type.bytes())) {
                    double result = fromBits(type, fields[2]);
                    double error = Integer.parseInt(fields[3].strip())
                            * type.precision().ulp(result);
                    cases.add(new Case(
                            fromBits(type, fields[1]),
                            0,
                            Double.isFinite(result) ? Expected.near(result, error) : Expected.exactly(result)));
                }
            }
            check(function.replace("arc", "a") + "(x)", type, cases);
        }
    }

    private static double fromBits(Element type, String hex) {
        long bits = Long.parseUnsignedLong(hex.strip().substring(2), 16);
        return type == Element.F32 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }
}
