package dev.himada.formula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.himada.call.FormulaBinding;
import dev.himada.internal.memory.Element;
import dev.himada.ops.language.Script;
import dev.himada.ops.language.Variable;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParserTest {
    private static final List<String> PIECES = List.of(
            "a", "b", "y", "1", "2.5e-3", ".", "e", "(", ")", ",", "=", "+=", "+", "-", "*", "/", "%", "<", ">=", "==",
            "!", "&&", "|", "^", "?", ":", ";", "\n", "\r", " ", "//", "sum(", "where(", "min(", "pow(", "tan(", "\0",
            "\u001b", "\uD83D", "σ", "\"");

    private static double valueOf(String text) {
        FormulaBinding binding = Variants.bind("scalar", text);
        binding.run();
        return binding.scalar("y");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            y = 1 + 2 * 3 - 8 / 4 / 2           # 6
            y = -7 % 4 * 2                      # -6
            y = 1 / 2                           # 0.5
            y = 1 < 2 == 3 < 4                  # 1
            y = 1 || 0 && 0                     # 1
            y = !0 + 1                          # 2
            y = 1 < 2 ^ 1 < 2 & 1 > 2           # 1
            y = 0 ? 1 : 0 ? 2 : 3               # 3
            y = 1_000 + .5 + 1e-1f + 2.         # 1002.6
            y = 2; y *= y + 1; y -= 1;;         # 5
            y = clamp(5, 0, 2) + axpy(2, 3, 4)  # 12
            y = scale(2, 3) + subtract(1, 2)    # 5
            y = count(7) + sum(2) + max(1, 3)   # 6
            σ = 3; y = pow(σ, 2) // nine        # 9
            """)
    void operatorsHaveJavasPrecedence(String text, double expected) {
        assertThat(valueOf(text)).isEqualTo(expected);
    }

    @Test
    void textAsEditorsSaveItMeansTheSame() {
        assertThat(valueOf("\uFEFFx = 1 +\r\n\t2 // three\r\n\r\ny\u00A0= max(x,\r 0)\n * 2\n"))
                .isEqualTo(6);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '"', textBlock = """
            ""                  # line 1, column 1 of the formula: expected an assignment such as 'y = a + b', but found the end
            a + b               # column 3 of the formula: expected '=' after 'a', but found '+'
            y = 1\\nz = (a + b  # line 2, column 11 of the formula: expected ')', but found the end
            y = 2 a             # column 7 of the formula: expected an operator, ';' or a new line, but found 'a'
            y = 2a              # column 5 of the formula: '2a' is not a number
            y = 1e999           # 1e999 is too large
            y = sqr(a)          # column 5 of the formula: there is no function 'sqr'; the nearest are sqrt
            y = where(a, b)     # where takes 3 arguments, but is given 2
            y = a ^ 2           # column 7 of the formula: '^' is the exclusive or of two conditions: for a power, write pow
            y = a ** 2          # write pow(a, b)
            y = 0 < a < 1       # column 11 of the formula: comparisons cannot be chained
            y = a[0]            # column 6 of the formula: '[' has no meaning
            y = a − b           # the character U+2212 has no meaning
            """)
    void anErrorGivesItsPlaceAndItsCause(String text, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Script.parse(text.replace("\\n", "\n")))
                .withMessageContaining(message);
    }

    @Test
    void theLimitsAreWhereTheManualPutsThem() {
        assertThat(valueOf("y = " + "(".repeat(100) + "1" + ")".repeat(100))).isEqualTo(1);
        assertThat(valueOf("y=10" + "+1".repeat(8190))).isEqualTo(8200);
        assertThat(valueOf("y = 1;" + "y += sum(y);".repeat(32))).isEqualTo(0x1p32);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Script.parse("x -= mean(x);".repeat(33)))
                .withMessageContaining("at most 32 reductions");
        for (String opening : List.of("(", "-", "abs(", "1 ? 1 : ")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Script.parse("y = " + opening.repeat(101) + "1"))
                    .withMessageContaining("nested at most 100 deep");
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Script.parse("y=100" + "+1".repeat(8190)))
                .withMessageContaining("at most 16384");
    }

    @Property(tries = 3000, seed = "26")
    void anyTextIsRunOrIsRefusedWithAPlace(@ForAll long seed) {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder("t = a * (b - 1)\ny = where(t > 0, sum(t), b / 2) + min(a, t)");
        for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
            int at = random.nextInt(text.length() + 1);
            text.replace(at, at + random.nextInt(4), PIECES.get(random.nextInt(PIECES.size())));
        }
        try {
            FormulaBinding binding =
                    Variants.bind(Variants.NAMES.get(random.nextInt(Variants.NAMES.size())), text.toString());
            for (Variable variable : Script.parse(text.toString()).variables) {
                binding.set(variable.name, Element.F32, new float[] {1, -2, 3}, 3);
            }
            binding.run();
        } catch (IllegalArgumentException e) {
            assertThat(e.getMessage()).matches("line \\d+, column \\d+ of the formula: [^\\p{Cntrl}]+");
        }
    }
}
