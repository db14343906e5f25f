package dev.himada.ops.language;

/**
 * One value of a script.
 *
 * @param op an {@link Operator} or a {@code MapOperation}
 * @param arguments the indexes of earlier nodes
 * @param value the number of a constant, or the index of a name
 */
@SuppressWarnings("ArrayRecordComponent") // Nodes are never compared.
public record Node(Enum<?> op, int[] arguments, double value) {
    public int name() {
        return (int) value;
    }
}
