package dev.himada.spi.kernel;

/** Computes each output element from the input elements at the same position. */
@FunctionalInterface
public interface Elementwise<S> {
    /** What is computed, from elements a and b and parameters p and q. */
    enum Op {
        /** {@code Math.clamp(a, p, q)}, bit for bit. */
        CLAMP,
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE,
        /** p·a + b, with the product rounded first. */
        AXPY,
        /** {@code Math.max(a, 0)}. */
        RELU,
        ABS,
        NEGATE,
        SQRT,
        EXP,
        SIGMOID,
        TANH,
        /** a + p: a step of layer normalisation. */
        SHIFT,
        /** a·p. */
        SCALE,
        /** exp(a − p), where a ≤ p unless one is NaN: the middle step of softmax. */
        EXP_SHIFTED;

        /** Returns whether it is so little arithmetic that memory alone sets its speed. */
        public boolean light() {
            return switch (this) {
                case CLAMP, ADD, SUBTRACT, MULTIPLY, AXPY, RELU, ABS, NEGATE, SHIFT, SCALE -> true;
                case DIVIDE, SQRT, EXP, SIGMOID, TANH, EXP_SHIFTED -> false;
            };
        }
    }

    /** Writes {@code n} elements. The output may be an input exactly. An operation on one vector is passed it twice. */
    void map(S a, long aOffset, S b, long bOffset, S out, long outOffset, long n, double p, double q);
}
