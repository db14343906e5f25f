package dev.himada.kernels.gpu;

import dev.himada.api.Activation;
import dev.himada.api.Metric;
import dev.himada.spi.Element;
import dev.himada.spi.Family;
import dev.himada.spi.family.Families;
import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.kernel.Reduction;
import dev.himada.spi.kernel.Search;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Which families have GPU kernels, what each computes, and which of them a device can compute by the rules. */
final class Support {
    private static final Set<String> QUOTIENTS = Set.of("divide", "sqrt", "sigmoid", "tanh");

    /** The contracts that are shared by no enum of operations. */
    enum Other {
        SOFTMAX,
        GEMV,
        MATMUL
    }

    private static final Map<String, Enum<?>> OPERATIONS = operations();

    private Support() {}

    private static Map<String, Enum<?>> operations() {
        Map<String, Enum<?>> all = new HashMap<>();
        Stream.<Enum<?>[]>of(Reduction.Op.values(), Search.Op.values(), Elementwise.Op.values(), Other.values())
                .flatMap(Stream::of)
                .forEach(op -> all.put(label(op), op));
        for (Activation activation : Activation.values()) {
            all.put("matmul-bias-" + label(activation), Other.MATMUL);
        }
        for (Metric metric : Metric.values()) {
            all.put("score-" + label(metric), metric);
            all.put("score-" + label(metric) + "-i8", metric);
        }
        return Map.copyOf(all);
    }

    private static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static String stem(Family<?> family) {
        return family.name().substring(0, Math.max(0, family.name().lastIndexOf('.')));
    }

    /** Returns a family's operation, metric or {@link Other}, which also says what its contract is. */
    static Enum<?> operation(Family<?> family) {
        return Objects.requireNonNull(OPERATIONS.get(stem(family)), family.name());
    }

    static boolean covers(Driver.Hardware hardware, Family<?> family) {
        return OPERATIONS.containsKey(stem(family))
                && Families.all().contains(family)
                && hardware.types().contains(family.element())
                && (hardware.roundsF32Quotients()
                        || family.element() != Element.F32
                        || !QUOTIENTS.contains(stem(family)));
    }

    /** Says what a device cannot run, and why. */
    static List<String> gaps(Driver.Hardware hardware) {
        List<String> gaps = new ArrayList<>();
        for (Element type : List.of(Element.F32, Element.F64)) {
            if (!hardware.types().contains(type)) {
                gaps.add(type.label() + " is unsupported: it needs subnormals, and groups of " + Kernels.GROUP);
            }
        }
        if (hardware.types().contains(Element.F32) && !hardware.roundsF32Quotients()) {
            gaps.add("f32 divide, sqrt, sigmoid and tanh are unsupported: they need correctly rounded quotients");
        }
        return gaps;
    }
}
