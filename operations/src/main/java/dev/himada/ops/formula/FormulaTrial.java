package dev.himada.ops.formula;

import dev.himada.internal.check.Answer;
import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Hashes;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.OutputAnswer;
import dev.himada.internal.check.ReferenceTrial;
import dev.himada.internal.check.Role;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.memory.Element;
import dev.himada.ops.language.Extent;
import dev.himada.ops.language.Script;
import dev.himada.ops.language.Variable;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reference.ReferenceSums;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/** A formula of a few statements on two vectors, each of which has one operation with an error bound, or a few with none. */
final class FormulaTrial extends ReferenceTrial<FormulaKernel> {
    private interface Reference {
        Expected of(double a, double b);
    }

    private record Statement(String expression, Reference reference) {}

    /** The functions that no other family checks, and those that take a path of their own here. */
    private static final List<MapOperation> FUNCTIONS = List.of(
            MapOperation.FLOOR,
            MapOperation.CEIL,
            MapOperation.EXPM1,
            MapOperation.LOG1P,
            MapOperation.TAN,
            MapOperation.ASIN,
            MapOperation.ACOS,
            MapOperation.ATAN,
            MapOperation.ATAN2,
            MapOperation.ERF,
            MapOperation.ERFC,
            MapOperation.NORMCDF,
            MapOperation.POW,
            MapOperation.SIN,
            MapOperation.COS,
            MapOperation.EXP,
            MapOperation.RELU,
            MapOperation.SQRT);

    private static final int SAMPLES = 1024;

    private final Scratch scratch;
    private final Element element;
    private final Operand a;
    private final Operand b;
    private final List<Statement> statements = new ArrayList<>();
    private final List<Operand> outputs = new ArrayList<>();
    private final FormulaCall call;

    FormulaTrial(Element element, long n, Scratch scratch) {
        this.scratch = scratch;
        this.element = element;
        this.a = scratch.input("a", Role.FIRST, element, 1, n);
        this.b = scratch.input("b", Role.SECOND, element, 1, n);
        // One choice decides the whole program, since a GPU must compile each.
        int choice = scratch.choose(FUNCTIONS.size());
        MapOperation op = FUNCTIONS.get(choice);
        op.harden(a, element, scratch);
        statements.add(new Statement(
                op.label() + (op.inputs() == 2 ? "(a, b)" : "(a)"), (x, y) -> op.expected(element, x, y, 0, 0)));
        List<Statement> arithmetic = arithmetic(element::round);
        statements.add(arithmetic.get(choice % arithmetic.size()));
        statements.add(arithmetic.get(choice * 2 / 3));
        StringBuilder text = new StringBuilder("total = sum(b); least = min(a); most = max(a); below = count(a < b)");
        for (int i = 0; i < statements.size(); i++) {
            text.append("\ny").append(i).append(" = ").append(statements.get(i).expression);
            outputs.add(i == 0 ? scratch.outputOrInPlace("y0", element, a) : scratch.output("y" + i, element, 1, n));
        }
        Script script = Script.parse(text.toString());
        int[] extents = new int[script.variables.size()];
        for (Variable variable : script.variables) {
            extents[variable.index] = variable.name.length() <= 2 ? Extent.WHOLE : Extent.UNBOUND;
        }
        this.call = FormulaCall.onVectors(script.compile(extents), element, n);
        call.bind("a", a.base(), a.offset());
        FormulaCall.Argument first = call.arguments[script.variable("a").index];
        call.bind("b", b.base(), b.offset());
        for (int i = 0; i < outputs.size(); i++) {
            FormulaCall.Argument out =
                    call.bind("y" + i, outputs.get(i).base(), outputs.get(i).offset());
            out.identity = outputs.get(i).equals(a) ? first.identity : out.identity;
        }
    }

    /** Between them, these use every light instruction. A double has over twice the bits of a float, so rounding twice does no harm. */
    private static List<Statement> arithmetic(DoubleUnaryOperator r) {
        return List.of(
                exact("(a + b) * a - b", (x, y) -> r.applyAsDouble(r.applyAsDouble(x + y) * x) - y, r),
                exact("b + 3 * a", (x, y) -> y + r.applyAsDouble(3 * x), r),
                exact("a / 3 - a * b", (x, y) -> r.applyAsDouble(x / 3) - r.applyAsDouble(x * y), r),
                exact("a * b - abs(a)", (x, y) -> r.applyAsDouble(x * y) - Math.abs(x), r),
                exact("b / (1 - a)", (x, y) -> y / r.applyAsDouble(1 - x), r),
                exact("max(min(-a, b), -1)", (x, y) -> Math.max(Math.min(-x, y), -1), r),
                exact("a % b", (x, y) -> x % y, r),
                exact("where(a < b, a, 2)", (x, y) -> x < y ? x : 2, r),
                exact("where(a, 1, b)", (x, y) -> x != 0 ? 1 : y, r),
                exact("a <= b || -a > 0", (x, y) -> x <= y || -x > 0 ? 1 : 0, r),
                exact("a == b && a >= 0", (x, y) -> x == y && x >= 0 ? 1 : 0, r),
                exact("a != b", (x, y) -> x != y ? 1 : 0, r));
    }

    private static Statement exact(String expression, DoubleBinaryOperator java, DoubleUnaryOperator round) {
        return new Statement(expression, (x, y) -> Expected.exactly(round.applyAsDouble(java.applyAsDouble(x, y))));
    }

    @Override
    public void run(FormulaKernel kernel) {
        kernel.run(call);
    }

    @Override
    protected List<Operand> operands() {
        List<Operand> all = new ArrayList<>(List.of(a, b));
        all.addAll(outputs);
        return all;
    }

    @Override
    protected Answer answer() {
        List<Answer> answers = new ArrayList<>();
        for (int i = 0; i < outputs.size(); i++) {
            Reference reference = statements.get(i).reference;
            answers.add(new OutputAnswer(
                    scratch,
                    outputs.get(i),
                    2,
                    SAMPLES,
                    row -> col -> reference.of(a.initial(0, col), b.initial(0, col))));
        }
        double least = Double.POSITIVE_INFINITY;
        double most = Double.NEGATIVE_INFINITY;
        double below = 0;
        for (long i = 0; i < a.cols(); i++) {
            least = Math.min(least, a.initial(0, i));
            most = Math.max(most, a.initial(0, i));
            below += a.initial(0, i) < b.initial(0, i) ? 1 : 0;
        }
        answers.add(Answer.of(Expected.exactly(least), () -> call.number("least")));
        answers.add(Answer.of(Expected.exactly(most), () -> call.number("most")));
        answers.add(Answer.of(Expected.exactly(below), () -> call.number("below")));
        answers.add(Answer.of(
                ReferenceSums.sum(element, b, 0, x -> x).within(ReferenceSums.EPSILONS), () -> call.number("total")));
        return () -> {
            long hash = 0;
            for (Answer answer : answers) {
                hash = Hashes.add(hash, answer.compare());
            }
            return hash;
        };
    }

    @Override
    protected String parameters() {
        return ", in " + call.program.script.text.replace("\n", "; ");
    }
}
