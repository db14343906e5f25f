package dev.himada.ops.language;

/** A name in a script. Only the parser changes it. */
public final class Variable {
    public final String name;
    public final int index;

    /** The place in the text where its bound value is first read, and that of its last assignment. Each is −1 if there is none. */
    int readAt = -1;

    int assignedAt = -1;

    /** The node of its last assignment. */
    int value;

    Variable(String name, int index) {
        this.name = name;
        this.index = index;
    }

    /** Returns whether it is read before it is assigned, and so must be bound. */
    public boolean isInput() {
        return readAt >= 0;
    }

    public boolean isAssigned() {
        return assignedAt >= 0;
    }

    /** Returns the node of its last assignment. */
    public int value() {
        return value;
    }
}
