import java.util.List;
import java.util.stream.Stream;

/** An expression of a formula. Its value is a number of the element type, or the bits of one as an integer. */
sealed interface Expression {
    /** A number as it is written in the source. */
    record Literal(String text) implements Expression {}

    /** A parameter or a local variable. */
    record Variable(String name) implements Expression {}

    /** A field of {@code MathConstants}, which has a value for each element type. */
    record NamedConstant(String name) implements Expression {}

    /** An operator, such as {@code +}, or a primitive function, such as {@code multiplyAdd}. Negation is {@code neg}. */
    record Primitive(String name, List<Expression> arguments) implements Expression {}

    /** A call of another formula. */
    record Call(String name, List<Expression> arguments) implements Expression {}

    /** Returns this expression and all those within it. */
    default Stream<Expression> parts() {
        List<Expression> arguments = switch (this) {
            case Primitive primitive -> primitive.arguments;
            case Call call -> call.arguments;
            default -> List.of();
        };
        return Stream.concat(Stream.of(this), arguments.stream().flatMap(Expression::parts));
    }
}
