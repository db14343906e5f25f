package dev.himada.bench.harness;

import dev.himada.tools.workload.ElementType;

/** The JMH benchmark that measures one core's peak arithmetic rate for a type, and the flops in one call of it. */
public record FmaPeak(Class<?> benchmark, double flopsPerCall) {
    public static FmaPeak of(ElementType type) {
        return switch (type) {
            case F32 -> new FmaPeak(FmaPeakF32.class, FmaPeakF32.FLOPS_PER_CALL);
            case F64 -> new FmaPeak(FmaPeakF64.class, FmaPeakF64.FLOPS_PER_CALL);
            default -> throw new IllegalArgumentException(type.label() + " has no FMA peak");
        };
    }
}
