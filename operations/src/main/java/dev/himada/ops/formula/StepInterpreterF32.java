// Twins: f64
package dev.himada.ops.formula;

import static dev.himada.ops.math.MathConstants.F32.bits;
import static dev.himada.ops.math.MathConstants.F32.fromBits;

import dev.himada.api.Storage;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.language.Operator;
import dev.himada.ops.language.Step;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import java.util.Arrays;

/** The interpreter of the Java back ends. Each step is a call of an elementwise microkernel or a reduction, on arrays. */
final class StepInterpreterF32 implements Interpreter {
    /** The slots that it needs beyond those of a pass. They take a product, or a number that has been spread over a strip. */
    static final int TEMPORARIES = 3;

    private final VariantFactory factory;

    /** Each is loaded when it is first needed. They have no state, so threads may race for them. */
    private final Object[] maps = new Object[MapOperation.values().length];

    private final Object[] folds = new Object[Reduction.Op.values().length];

    StepInterpreterF32(VariantFactory factory) {
        this.factory = factory;
    }

    @Override
    public int mostBases() {
        return Integer.MAX_VALUE;
    }

    @Override
    public boolean takesSegments() {
        return false;
    }

    @Override
    public void run(Frame frame, int n) {
        for (int first = 0; first < n; first += frame.strip) {
            for (Step step : frame.pass.steps) {
                run(step, frame, first, Math.min(frame.strip, n - first));
            }
        }
    }

    private void run(Step step, Frame frame, int first, int n) {
        if (step.op() instanceof MapOperation op) {
            if (op.takesAngles() && !hasSmallAngles(frame, step.x(), first, n)) {
                Elements.run(step, frame, first, n);
            } else {
                map(op, frame, step.to(), step.x(), step.y(), first, n);
            }
            return;
        }
        int product = temporary(frame, 2);
        switch ((Operator) step.op()) {
            case PLUS_PRODUCT, MINUS_PRODUCT, PRODUCT_MINUS -> {
                boolean leads = step.op() == Operator.PRODUCT_MINUS;
                MapOperation op = step.op() == Operator.PLUS_PRODUCT ? MapOperation.ADD : MapOperation.SUBTRACT;
                map(MapOperation.MULTIPLY, frame, product, step.y(), step.z(), first, n);
                map(op, frame, step.to(), leads ? product : step.x(), leads ? step.x() : product, first, n);
            }
            case SUM, COUNT, MEAN, MIN, MAX -> reduce(step, frame, first, n);
            case REMAINDER -> Elements.run(step, frame, first, n);
            default -> select(step, frame, first, n);
        }
    }

    @SuppressWarnings("unchecked") // Only elementwise kernels are put in the array.
    private void map(MapOperation op, Frame frame, int to, int x, int y, int first, int n) {
        double p = 0;
        if ((op == MapOperation.ADD || op == MapOperation.MULTIPLY) && (x < 0 || y < 0)) {
            op = op == MapOperation.ADD ? MapOperation.SHIFT : MapOperation.SCALE;
            p = frame.numbers[~Math.min(x, y)];
            x = y = Math.max(x, y);
        }
        if (maps[op.ordinal()] == null) {
            maps[op.ordinal()] = factory.load(op, Storage.HEAP);
        }
        int a = spread(frame, x, 0, n);
        int b = spread(frame, y, 1, n);
        ((Elementwise<Object>) maps[op.ordinal()])
                .map(
                        frame.base(a),
                        frame.offset(a, first),
                        frame.base(b),
                        frame.offset(b, first),
                        frame.base(to),
                        frame.offset(to, first),
                        n,
                        p,
                        0);
    }

    @SuppressWarnings("unchecked") // Only reductions are put in the array.
    private double fold(Reduction.Op op, Frame frame, int x, int first, int n) {
        if (folds[op.ordinal()] == null) {
            folds[op.ordinal()] = factory.load(op, Storage.HEAP);
        }
        long offset = frame.offset(x, first);
        return ((Reduction<Object>) folds[op.ordinal()]).reduce(frame.base(x), offset, frame.base(x), offset, n);
    }

    private boolean hasSmallAngles(Frame frame, int x, int first, int n) {
        double limit = Elements.angleLimit(frame.element);
        return fold(Reduction.Op.MAX, frame, x, first, n) <= limit
                && fold(Reduction.Op.MIN, frame, x, first, n) >= -limit;
    }

    private void reduce(Step step, Frame frame, int first, int n) {
        double total = frame.totals[step.to()];
        if (step.op() == Operator.MIN) {
            frame.totals[step.to()] = Math.min(total, fold(Reduction.Op.MIN, frame, step.x(), first, n));
        } else if (step.op() == Operator.MAX) {
            frame.totals[step.to()] = Math.max(total, fold(Reduction.Op.MAX, frame, step.x(), first, n));
        } else {
            double sum = fold(Reduction.Op.SUM, frame, step.x(), first, n);
            if (step.op() == Operator.MEAN && !(Math.abs(sum) <= Total.LARGE) && !Double.isNaN(total)) {
                Elements.run(step, frame, first, n);
            } else {
                frame.totals[step.to()] += sum;
            }
        }
    }

    /** Copies, compares or chooses, in forms that need no branch for each element. */
    private static void select(Step step, Frame frame, int first, int n) {
        Enum<?> op = step.op();
        int x = spread(frame, step.x(), 0, n);
        int y = spread(frame, step.y(), 1, n);
        float[] a = (float[]) frame.base(x);
        float[] b = (float[]) frame.base(y);
        float[] out = (float[]) frame.base(step.to());
        int aAt = (int) frame.offset(x, first);
        int bAt = (int) frame.offset(y, first);
        int to = (int) frame.offset(step.to(), first);
        if (op == Operator.COPY) {
            System.arraycopy(a, aAt, out, to, n);
        } else if (op == Operator.WHERE) {
            int z = spread(frame, step.z(), 2, n);
            float[] c = (float[]) frame.base(z);
            int cAt = (int) frame.offset(z, first);
            for (int i = 0; i < n; i++) {
                var magnitude = bits(Math.abs(a[aAt + i]));
                var chosen = -magnitude >> (Float.SIZE - 1);
                out[to + i] = fromBits((bits(b[bAt + i]) & chosen) | (bits(c[cAt + i]) & ~chosen));
            }
        } else {
            int ifLess = op == Operator.EQUAL ? 0 : 1;
            int ifEqual = op == Operator.EQUAL || op == Operator.LESS_OR_EQUAL ? 1 : 0;
            int otherwise = op == Operator.NOT_EQUAL ? 1 : 0;
            for (int i = 0; i < n; i++) {
                int unlessEqual = a[aAt + i] < b[bAt + i] ? ifLess : otherwise;
                out[to + i] = a[aAt + i] == b[bAt + i] ? ifEqual : unlessEqual;
            }
        }
    }

    private static int temporary(Frame frame, int index) {
        return frame.pass.operands.length + frame.pass.slots + index;
    }

    /** Returns the place of a strip that holds an operand. A number fills a temporary. */
    private static int spread(Frame frame, int place, int index, int n) {
        if (place >= 0) {
            return place;
        }
        int strip = temporary(frame, index);
        int at = (int) frame.offset(strip, 0);
        Arrays.fill((float[]) frame.base(strip), at, at + n, (float) frame.numbers[~place]);
        return strip;
    }
}
