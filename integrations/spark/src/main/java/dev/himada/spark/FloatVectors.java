// Twins: f64
package dev.himada.spark;

import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import java.util.Arrays;
import scala.collection.Seq;

/** Spark's vectors, unboxed into the rows of an f32 matrix that grows up to a capacity. */
final class FloatVectors {
    private final int length;
    private final int capacity;
    private float[] data;
    private int count;

    FloatVectors(int length, int capacity) {
        this.length = length;
        this.capacity = capacity;
        this.data = new float[length];
    }

    /** Appends a vector of the right length and returns -1, or leaves it out and returns the index of a null in it. */
    int add(Seq<?> vector) {
        int start = count * length;
        if (start == data.length) {
            data = Arrays.copyOf(data, Math.min(8 * count, capacity) * length);
        }
        var elements = vector.iterator();
        for (int i = 0; i < length; i++) {
            if (!(elements.next() instanceof Number element)) {
                return i;
            }
            data[start + i] = (float) element.doubleValue();
        }
        count++;
        return -1;
    }

    int length() {
        return length;
    }

    float get(int row, int index) {
        return data[row * length + index];
    }

    FloatMatrix matrix() {
        return FloatMatrix.of(Floats.of(data, 0, count * length), count, length);
    }
}
