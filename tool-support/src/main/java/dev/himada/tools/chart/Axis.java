package dev.himada.tools.chart;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** An axis of a plot. It maps values to a position from 0 to 100 percent, and picks round values for its ticks. */
public record Axis(double low, double high, boolean logarithmic, DoubleFunction<String> label) {
    private static final int MOST_TICKS = 5;

    /** Returns an axis over the positive values, with a little room at each end. */
    public static Axis logarithmic(DoubleStream values, DoubleFunction<String> label) {
        DoubleSummaryStatistics range =
                values.filter(value -> value > 0 && Double.isFinite(value)).summaryStatistics();
        return range.getCount() == 0
                ? new Axis(1, 10, true, label)
                : new Axis(range.getMin() / 1.6, range.getMax() * 1.6, true, label);
    }

    public static Axis linear(double low, double high, DoubleFunction<String> label) {
        return new Axis(low, high > low ? high : low + 1, false, label);
    }

    /** Returns a short form, such as {@code 0.2}, {@code 50} or {@code 10k}. */
    public static String compact(double value) {
        int power = Math.clamp((long) Math.floor(Math.log10(value * 1.001) / 3), 0, 4);
        BigDecimal rounded = BigDecimal.valueOf(value / Math.pow(1000, power)).round(new MathContext(3));
        return rounded.stripTrailingZeros().toPlainString()
                + " kMGT".substring(power, power + 1).strip();
    }

    double percent(double value) {
        double share = logarithmic ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
        return Double.isNaN(share) ? 0 : 100 * Math.clamp(share, 0, 1);
    }

    List<Double> ticks() {
        if (!logarithmic) {
            double step = rounds((high - low) / MOST_TICKS, high - low, 1, 2, 5).getFirst();
            return DoubleStream.iterate(Math.ceil(low / step) * step, tick -> tick <= high, tick -> tick + step)
                    .boxed()
                    .toList();
        }
        List<Double> fine = rounds(low, high, 1, 2, 5);
        List<Double> ticks = fine.size() <= MOST_TICKS ? fine : rounds(low, high, 1);
        int every = Math.ceilDiv(ticks.size(), MOST_TICKS);
        return IntStream.range(0, ticks.size())
                .filter(i -> i % every == 0)
                .mapToObj(ticks::get)
                .toList();
    }

    /** Returns the multiples of powers of ten that lie in a range. */
    private static List<Double> rounds(double from, double to, int... multiples) {
        return IntStream.rangeClosed((int) Math.floor(Math.log10(from)), (int) Math.floor(Math.log10(to)))
                .boxed()
                .flatMap(power -> IntStream.of(multiples).mapToObj(multiple -> multiple * Math.pow(10, power)))
                .filter(value -> value >= from && value <= to)
                .toList();
    }
}
