package dev.himada;

import dev.himada.api.DoubleMatrix;
import dev.himada.api.Doubles;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.ResidentDoubles;
import dev.himada.api.ResidentFloats;
import dev.himada.call.FormulaBinding;
import dev.himada.call.FormulaCalls;
import dev.himada.call.ResidentOperand;
import dev.himada.internal.memory.Element;
import dev.himada.ops.language.Script;
import org.jspecify.annotations.Nullable;

/**
 * Assignments on arrays and numbers that run as one tuned kernel, with no array for any temporary. Make one with {@link
 * AdaptiveEngine#formula(String)}. Any thread may use it.
 *
 * {@snippet :
 * Formula centre = engine.formula("x = x - mean(x); spread = sqrt(mean(x * x))");
 * double spread = centre.bind().set("x", values).run().scalar("spread");
 * }
 */
public final class Formula {
    private final FormulaCalls calls;
    private final @Nullable String name;
    private final Script script;

    Formula(FormulaCalls calls, @Nullable String name, String text) {
        this.calls = calls;
        this.name = name;
        this.script = Script.parse(text);
    }

    /** Returns a new binding, in which no name is bound yet. */
    public Binding bind() {
        return new Binding(new FormulaBinding(calls, name, script));
    }

    /** Returns the text. */
    @Override
    public String toString() {
        return script.text;
    }

    /**
     * The operands of a formula. An assigned name that is bound is an output, and any other is a temporary. A binding can be run again,
     * with the same operands or others, and then allocates nothing. One thread uses it at a time.
     *
     * <p>All arrays have one type, in which the formula is computed. A matrix of one row or one column is broadcast, and a vector beside
     * a matrix counts as a row. Each {@code set} throws {@code IllegalArgumentException} if the formula does not have the name.
     */
    public static final class Binding {
        private final FormulaBinding bound;

        private Binding(FormulaBinding bound) {
            this.bound = bound;
        }

        /** Binds a name to a number, and returns this. If the formula assigns the name, each run updates the number. */
        public Binding set(String name, double number) {
            bound.set(name, number);
            return this;
        }

        /** Binds a name to an array, and returns this. */
        public Binding set(String name, float[] array) {
            bound.set(name, Element.F32, array, array.length);
            return this;
        }

        /** Binds a name to an array, and returns this. */
        public Binding set(String name, double[] array) {
            bound.set(name, Element.F64, array, array.length);
            return this;
        }

        /** Binds a name to a vector, and returns this. */
        public Binding set(String name, Floats vector) {
            bound.set(name, Element.F32, vector);
            return this;
        }

        /** Binds a name to a vector, and returns this. */
        public Binding set(String name, Doubles vector) {
            bound.set(name, Element.F64, vector);
            return this;
        }

        /** Binds a name to a matrix, and returns this. */
        public Binding set(String name, FloatMatrix matrix) {
            bound.set(name, Element.F32, matrix);
            return this;
        }

        /** Binds a name to a matrix, and returns this. */
        public Binding set(String name, DoubleMatrix matrix) {
            bound.set(name, Element.F64, matrix);
            return this;
        }

        /** Binds a name to a buffer of the engine's device, as a matrix, and returns this. All other arrays must then be resident too. */
        public Binding set(String name, ResidentFloats buffer) {
            bound.set(name, (ResidentOperand) buffer);
            return this;
        }

        /** Binds a name to a buffer of the engine's device, as a matrix, and returns this. All other arrays must then be resident too. */
        public Binding set(String name, ResidentDoubles buffer) {
            bound.set(name, (ResidentOperand) buffer);
            return this;
        }

        /**
         * Runs the formula, and returns this.
         *
         * @throws IllegalArgumentException before anything is written, if an input is not bound, if the types or the shapes differ, or if
         *     an output partly overlaps another operand
         */
        public Binding run() {
            bound.run();
            return this;
        }

        /**
         * Returns the number that the last run assigned to a name, such as a sum.
         *
         * @throws IllegalArgumentException if the formula assigns no number to it
         * @throws IllegalStateException if no run has succeeded, or the last one failed
         */
        public double scalar(String name) {
            return bound.scalar(name);
        }
    }
}
