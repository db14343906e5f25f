package dev.himada.ops.map;

import dev.himada.api.Activation;
import dev.himada.internal.Family;
import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.memory.Element;
import dev.himada.ops.base.KernelOperation;
import dev.himada.ops.math.FormulasF32;
import dev.himada.ops.reference.ErrorFunctions;
import dev.himada.ops.reference.HardInputs;
import dev.himada.ops.reference.ReferenceFunctions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The descriptor of each elementwise operation: its name, operands, cost, reference and error bound. The back ends, the
 * command line, the benchmarks and the trace analysis all work from this list. Each operation's kernels are generated from
 * the method of the same name in {@link FormulasF32} or {@code FunctionsF32}.
 */
public enum MapOperation implements KernelOperation<Elementwise<Object>> {
    CLAMP(Signature.BOUNDS, 2),
    ADD(Signature.BINARY, 1),
    SUBTRACT(Signature.BINARY, 1),
    MULTIPLY(Signature.BINARY, 1),
    DIVIDE(Signature.BINARY, 1),
    AXPY(Signature.ACCUMULATE, 2),
    SCALE(Signature.FACTOR, 1),
    RELU(Signature.UNARY, 1),
    ABS(Signature.UNARY, 1),
    NEGATE(Signature.UNARY, 1),
    SQRT(Signature.UNARY, 1),
    EXP(Signature.UNARY, 1),
    SIGMOID(Signature.UNARY, 3),
    TANH(Signature.UNARY, 1),
    GELU(Signature.UNARY, 2),
    SILU(Signature.UNARY, 4),
    LOG(Signature.UNARY, 1),
    SIN(Signature.UNARY, 1),
    COS(Signature.UNARY, 1),
    SHIFT(Signature.STEP, 1),
    EXP_SHIFTED(Signature.STEP, 2),
    MINIMUM(2),
    MAXIMUM(2),
    FLOOR(1),
    CEIL(1),
    EXPM1(1),
    LOG1P(1),
    TAN(1),
    ASIN(1),
    ACOS(1),
    ATAN(1),
    ATAN2(2),
    ERF(1),
    ERFC(1),
    NORMCDF(1),
    POW(2);

    /** The parameters of an operation's public method, which say what x, y, p and q of its formula are. */
    public enum Signature {
        /** {@code (x, out)}. */
        UNARY,
        /** {@code (x, y, out)}. */
        BINARY,
        /** {@code (x, p, out)}. */
        FACTOR,
        /** {@code (x, p, q, out)}, where p ≤ q. */
        BOUNDS,
        /** {@code (p, x, y)}, where y is also the output. */
        ACCUMULATE,
        /** It has no family or method, and is only a step of other families' kernels, or of users' formulas. */
        STEP
    }

    private final Signature signature;
    private final int inputs;
    private final int flops;

    @SuppressWarnings("ImmutableEnumChecker") // Filled once, and never leaves this class.
    private final ElementwiseFamily[] families = new ElementwiseFamily[Element.values().length];

    /** Takes the arithmetic operations for one element, where an exponential or a tanh counts as one. */
    MapOperation(Signature signature, int flops) {
        this(signature, signature == Signature.BINARY || signature == Signature.ACCUMULATE ? 2 : 1, flops);
    }

    /** Describes a function that only users' formulas call. */
    MapOperation(int inputs) {
        this(Signature.STEP, inputs, 1);
    }

    MapOperation(Signature signature, int inputs, int flops) {
        this.signature = signature;
        this.inputs = inputs;
        this.flops = flops;
        for (Element element : Element.values()) {
            if (signature != Signature.STEP && element.isFloatingPoint()) {
                families[element.ordinal()] = new ElementwiseFamily(this, element);
            }
        }
    }

    /** Returns about how many additions take as long as one element. */
    public int additions() {
        return this == POW ? 80 : this == DIVIDE || this == SQRT ? 7 : approximate() ? 15 : 1;
    }

    /** Returns the result as a programmer would compute it without a library, in doubles. */
    public double plain(double x, double y, double p, double q) {
        return switch (this) {
            case CLAMP -> Math.clamp(x, p, q);
            case ADD -> x + y;
            case SUBTRACT -> x - y;
            case MULTIPLY -> x * y;
            case DIVIDE -> x / y;
            case AXPY -> p * x + y;
            case SCALE -> x * p;
            case RELU -> Math.max(x, 0);
            case ABS -> Math.abs(x);
            case NEGATE -> -x;
            case SQRT -> Math.sqrt(x);
            case EXP -> Math.exp(x);
            case SIGMOID -> 1 / (1 + Math.exp(-x));
            case TANH -> Math.tanh(x);
            case GELU -> x * ReferenceFunctions.roughNormal(x);
            case SILU -> x / (1 + Math.exp(-x));
            case LOG -> Math.log(x);
            case SIN -> Math.sin(x);
            case COS -> Math.cos(x);
            case MINIMUM -> Math.min(x, y);
            case MAXIMUM -> Math.max(x, y);
            case FLOOR -> Math.floor(x);
            case CEIL -> Math.ceil(x);
            case EXPM1 -> Math.expm1(x);
            case LOG1P -> Math.log1p(x);
            case TAN -> Math.tan(x);
            case ASIN -> Math.asin(x);
            case ACOS -> Math.acos(x);
            case ATAN -> Math.atan(x);
            case ATAN2 -> Math.atan2(x, y);
            case ERF -> 2 * ReferenceFunctions.roughNormal(x * Math.sqrt(2)) - 1;
            case ERFC -> 2 * ReferenceFunctions.roughNormal(-x * Math.sqrt(2));
            case NORMCDF -> ReferenceFunctions.roughNormal(x);
            case POW -> Math.pow(x, y);
            case SHIFT, EXP_SHIFTED -> throw new IllegalStateException("a step is checked within its family");
        };
    }

    /** Returns whether its kernels approximate it. The others give the bits of Java's own arithmetic. */
    public boolean approximate() {
        return switch (this) {
            case EXP, SIGMOID, TANH, GELU, SILU, LOG, SIN, COS, EXP_SHIFTED -> true;
            case EXPM1, LOG1P, TAN, ASIN, ACOS, ATAN, ATAN2, ERF, ERFC, NORMCDF, POW -> true;
            default -> false;
        };
    }

    /** Returns the reference and the error bound for one element. */
    public Expected expected(Element element, double x, double y, double p, double q) {
        return switch (this) {
            case AXPY -> Expected.exactly(element.round(element.round(p * x) + y));
            case EXP -> ReferenceFunctions.withinUlps(element, x, ReferenceFunctions.exp(x));
            case SIGMOID -> ReferenceFunctions.withinUlps(element, x, ReferenceFunctions.sigmoid(x));
            case TANH -> ReferenceFunctions.withinUlps(element, x, ReferenceFunctions.tanh(x));
            case GELU -> ReferenceFunctions.activated(element, Activation.GELU, x);
            case SILU -> ReferenceFunctions.activated(element, Activation.SILU, x);
            case LOG -> ReferenceFunctions.withinUlps(element, x, ReferenceFunctions.log(x));
            case SIN -> ReferenceFunctions.nearStrict(element, StrictMath.sin(x));
            case COS -> ReferenceFunctions.nearStrict(element, StrictMath.cos(x));
            // These methods of Math are within an ulp of a double, or two for atan2.
            case EXPM1, LOG1P, TAN, ASIN, ACOS, ATAN, ATAN2, POW ->
                ReferenceFunctions.nearStrict(element, plain(x, y, p, q));
            case ERF -> ReferenceFunctions.nearStrict(element, ErrorFunctions.erf(x));
            case ERFC -> ReferenceFunctions.nearTail(element, ErrorFunctions.erfc(x));
            case NORMCDF -> ReferenceFunctions.nearTail(element, ErrorFunctions.normal(x));
            // A double has over twice the bits of a float, so one operation rounded twice gives Java's f32 result.
            default -> Expected.exactly(element.round(plain(x, y, p, q)));
        };
    }

    /** Moves the large values of a trial's first operand to where this operation is hardest. */
    public void harden(Operand x, Element element, Scratch scratch) {
        switch (this) {
            case EXP, EXPM1, SIGMOID, SILU -> HardInputs.forExponentials(x, element, scratch);
            case TANH, GELU, ERF, ERFC, NORMCDF -> HardInputs.moveLarge(x, scratch, 10, 10);
            case SIN, COS, TAN -> HardInputs.forAngles(x, element, scratch);
            default -> {}
        }
    }

    /** Returns whether its formula leaves large arguments to {@link #strictly}, which runs only on the CPU. */
    public boolean takesAngles() {
        return this == SIN || this == COS || this == TAN;
    }

    /** Returns its result for a large angle, with the same bits on every machine. */
    public double strictly(double angle) {
        return this == SIN ? StrictMath.sin(angle) : this == COS ? StrictMath.cos(angle) : StrictMath.tan(angle);
    }

    /** Returns whether it takes negative numbers. One that does not is timed on positive ones. */
    public boolean takesNegatives() {
        return this != SQRT && this != LOG;
    }

    public Signature signature() {
        return signature;
    }

    /** Returns how many vectors it reads. */
    public int inputs() {
        return inputs;
    }

    int flops() {
        return flops;
    }

    /** Returns its family for a floating-point type. */
    public Family<Elementwise<Object>> on(Element element) {
        return families[element.ordinal()];
    }

    /** Returns the operations that are families. */
    public static List<MapOperation> published() {
        List<MapOperation> published = new ArrayList<>();
        for (MapOperation operation : values()) {
            if (operation.signature != Signature.STEP) {
                published.add(operation);
            }
        }
        return published;
    }

    /** Returns the operation whose families have this name before their type, such as {@code sqrt}. */
    public static Optional<MapOperation> named(String label) {
        return published().stream()
                .filter(operation -> operation.label().equals(label))
                .findAny();
    }

    /** Returns the families of a floating-point type. */
    public static List<Family<Elementwise<Object>>> families(Element element) {
        List<Family<Elementwise<Object>>> families = new ArrayList<>();
        for (MapOperation operation : published()) {
            families.add(operation.on(element));
        }
        return families;
    }
}
