package dev.himada.cli.baseline;

import dev.himada.cli.shell.Text;
import dev.himada.cli.tensor.ElementType;
import java.util.Collections;
import java.util.List;
import java.util.function.DoubleSupplier;

/**
 * A family at one shape, as something to time.
 *
 * @param operation the family without its type, such as {@code dot}
 * @param shape a length, or m, k and n for matmul
 */
public record Workload(String operation, ElementType type, List<Integer> shape) {
    /** clamp's bounds are this and its negative, so that half of the random operands are cut. */
    public static final float CLAMP_BOUND = 0.5f;

    /** Returns a vector of this length, or for matmul squares with this side. */
    public static Workload of(String operation, ElementType type, int size) {
        return new Workload(operation, type, Collections.nCopies(operation.equals("matmul") ? 3 : 1, size));
    }

    public String family() {
        return operation + "." + type.label();
    }

    /** Returns the shape as the engine takes it. */
    public long[] sides() {
        return shape.stream().mapToLong(Integer::longValue).toArray();
    }

    /** Returns one call of the loop that a programmer would write without a library, on arrays of its own. */
    public DoubleSupplier plainLoop() {
        return type == ElementType.F32 ? PlainLoopsF32.of(this) : PlainLoopsF64.of(this);
    }

    @Override
    public String toString() {
        return family() + " " + Text.shape(shape);
    }
}
