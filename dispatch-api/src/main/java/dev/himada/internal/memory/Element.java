package dev.himada.internal.memory;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The type of a family's operands. Each constant is one row of a table: the size of its elements, which array holds
 * them, their precision, and how one is read and written. Code that is not generated for each type asks the row.
 */
public enum Element {
    F32(Float.BYTES, float[].class, new Precision(Math.ulp(1f), Float.MIN_VALUE, Float.MAX_VALUE)) {
        @Override
        public double round(double value) {
            return (float) value;
        }

        @Override
        public double get(Object base, long index) {
            return base instanceof float[] array ? array[(int) index] : AccessF32Mixed.get((Memory) base, index);
        }

        @Override
        public void set(Object base, long index, double value) {
            if (base instanceof float[] array) {
                array[(int) index] = (float) value;
            } else {
                AccessF32Mixed.set((Memory) base, index, (float) value);
            }
        }

        @Override
        public Memory memoryOf(Object base) {
            return base instanceof float[] array ? Memory.of(array) : (Memory) base;
        }
    },
    F64(Double.BYTES, double[].class, new Precision(Math.ulp(1d), Double.MIN_VALUE, Double.MAX_VALUE)) {
        @Override
        public double round(double value) {
            return value;
        }

        @Override
        public double get(Object base, long index) {
            return base instanceof double[] array ? array[(int) index] : AccessF64Mixed.get((Memory) base, index);
        }

        @Override
        public void set(Object base, long index, double value) {
            if (base instanceof double[] array) {
                array[(int) index] = value;
            } else {
                AccessF64Mixed.set((Memory) base, index, value);
            }
        }

        @Override
        public Memory memoryOf(Object base) {
            return base instanceof double[] array ? Memory.of(array) : (Memory) base;
        }
    },
    I8(Byte.BYTES, byte[].class, null) {
        @Override
        public double round(double value) {
            return (byte) value;
        }

        @Override
        public double get(Object base, long index) {
            return base instanceof byte[] array ? array[(int) index] : AccessI8Mixed.get((Memory) base, index);
        }

        @Override
        public void set(Object base, long index, double value) {
            if (base instanceof byte[] array) {
                array[(int) index] = (byte) value;
            } else {
                AccessI8Mixed.set((Memory) base, index, (byte) value);
            }
        }

        @Override
        public Memory memoryOf(Object base) {
            return base instanceof byte[] array ? Memory.of(array) : (Memory) base;
        }
    };

    private final Class<?> arrayType;

    @SuppressWarnings("ImmutableEnumChecker") // A record of numbers.
    private final @Nullable Precision precision;

    private final int bytes;

    Element(int bytes, Class<?> arrayType, @Nullable Precision precision) {

        this.arrayType = arrayType;
        this.precision = precision;
        this.bytes = bytes;
    }

    /** Returns the size of one element. */
    public int bytes() {

        return bytes;
    }

    /** Returns the size of a run of elements. */
    public long bytes(long count) {
        return count * bytes;
    }

    /** Returns the class of the arrays that hold this type, such as {@code float[]}. */
    public Class<?> arrayType() {
        return arrayType;
    }

    public boolean isFloatingPoint() {
        return precision != null;
    }

    /** Returns the limits of a floating-point type. */
    public Precision precision() {
        if (precision == null) {
            throw new UnsupportedOperationException(label() + " is not a floating-point type");
        }
        return precision;
    }

    /** Returns the suffix of family names, such as {@code f32}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns {@code value} rounded to this type. */
    public abstract double round(double value);

    /** Reads one element of an operand's base, which is an array or a {@link Memory}. */
    public abstract double get(Object base, long index);

    /** Writes one element of an operand's base, rounded to this type. */
    public abstract void set(Object base, long index, double value);

    /** Returns an operand's base as a {@link Memory}. */
    public abstract Memory memoryOf(Object base);
}
