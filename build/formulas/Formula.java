import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** One method of {@code FormulasF32} or {@code FunctionsF32}, which is its owner: some local variables, and then its result. */
record Formula(String owner, String name, List<String> parameters, List<Local> locals, Expression result) {
    /** A local variable. One that is declared with {@code var} holds bits. */
    record Local(String name, boolean bits, Expression value) {}

    private static final Map<Tree.Kind, String> OPERATORS = Map.of(
            Tree.Kind.PLUS, "+",
            Tree.Kind.MINUS, "-",
            Tree.Kind.MULTIPLY, "*",
            Tree.Kind.DIVIDE, "/",
            Tree.Kind.AND, "&",
            Tree.Kind.OR, "|",
            Tree.Kind.LEFT_SHIFT, "<<",
            Tree.Kind.UNSIGNED_RIGHT_SHIFT, ">>>");

    private static final Set<String> PRIMITIVES = Set.of(
            "Math.abs",
            "Math.max",
            "Math.min",
            "Math.sqrt",
            "multiplyAdd",
            "polynomial",
            "atMost",
            "atLeast",
            "ifNegative",
            "ifBelow",
            "bits",
            "fromBits");

    static Formula of(String owner, MethodTree method) {
        List<Local> locals = new ArrayList<>();
        for (StatementTree statement : method.getBody().getStatements()) {
            switch (statement) {
                case VariableTree local ->
                    locals.add(new Local(
                            local.getName().toString(), local.getType() == null, parse(local.getInitializer())));
                case ReturnTree last -> {
                    return new Formula(
                            owner,
                            method.getName().toString(),
                            method.getParameters().stream()
                                    .map(parameter -> parameter.getName().toString())
                                    .toList(),
                            locals,
                            parse(last.getExpression()));
                }
                default -> throw unsupported(statement);
            }
        }
        throw unsupported(method);
    }

    private static Expression parse(ExpressionTree tree) {
        return switch (tree) {
            case ParenthesizedTree inner -> parse(inner.getExpression());
            // Math.sqrt gives a double, which has to be cast.
            case TypeCastTree cast
            when cast.getExpression().toString().startsWith("Math.sqrt(") -> parse(cast.getExpression());
            case LiteralTree literal
            when literal.getValue() instanceof Integer -> new Expression.Literal(literal.toString());
            case IdentifierTree variable -> new Expression.Variable(variable.toString());
            case MemberSelectTree named
            when named.getExpression().toString().equals("F32") ->
                new Expression.NamedConstant(named.getIdentifier().toString());
            case UnaryTree unary
            when unary.getKind() == Tree.Kind.UNARY_MINUS ->
                new Expression.Primitive("neg", List.of(parse(unary.getExpression())));
            case BinaryTree binary
            when OPERATORS.containsKey(binary.getKind()) ->
                new Expression.Primitive(
                        OPERATORS.get(binary.getKind()),
                        List.of(parse(binary.getLeftOperand()), parse(binary.getRightOperand())));
            case MethodInvocationTree call -> {
                String name = call.getMethodSelect().toString();
                List<Expression> arguments =
                        call.getArguments().stream().map(Formula::parse).toList();
                yield PRIMITIVES.contains(name)
                        ? new Expression.Primitive(name, arguments)
                        : new Expression.Call(name, arguments);
            }
            default -> throw unsupported(tree);
        };
    }

    private static IllegalArgumentException unsupported(Tree tree) {
        return new IllegalArgumentException("a formula may not use \"" + tree + "\": see the Javadoc of FormulasF32");
    }

    /** Returns every expression in the formula. */
    Stream<Expression> parts() {
        return Stream.concat(locals.stream().map(Local::value), Stream.of(result))
                .flatMap(Expression::parts);
    }

    /** Returns a call of the formula in Java, whose arguments have the names of its parameters. */
    String javaCall() {
        return owner + "." + name + "(" + String.join(", ", parameters) + ")";
    }
}
