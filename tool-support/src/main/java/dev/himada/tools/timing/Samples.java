package dev.himada.tools.timing;

import dev.himada.internal.Median;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The measurements of one contender, in the order of their rounds. A statistic of no measurements is NaN. */
public record Samples(List<Double> values) {
    public Samples() {
        this(new ArrayList<>());
    }

    public static Samples of(double... values) {
        return new Samples(DoubleStream.of(values).boxed().toList());
    }

    public void add(double value) {
        values.add(value);
    }

    public double median() {
        return Median.of(values);
    }

    public double least() {
        return values.stream().min(Double::compare).orElse(Double.NaN);
    }

    /** Returns the median deviation as a fraction of the median. One measurement has none. */
    public double spread() {
        return values.size() < 2 ? Double.NaN : Median.relativeDeviation(values);
    }

    /** Returns the ratio in each round, which cancels changes in the machine's speed. */
    public Samples over(Samples other) {
        return paired(other, (own, theirs) -> own / theirs);
    }

    /** Returns the difference in each round. */
    public Samples minus(Samples other) {
        return paired(other, (own, theirs) -> own - theirs);
    }

    private Samples paired(Samples other, DoubleBinaryOperator operator) {
        return of(IntStream.range(0, Math.min(values.size(), other.values.size()))
                .mapToDouble(round -> operator.applyAsDouble(values.get(round), other.values.get(round)))
                .toArray());
    }
}
