package dev.himada.formula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.himada.api.DoubleMatrix;
import dev.himada.api.Doubles;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.MatrixView;
import dev.himada.call.FormulaBinding;
import dev.himada.formula.RandomFormula.Value;
import dev.himada.internal.Views;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;

/** Each variant gets the same values in other layouts and storage, and the exact ones must agree to the bit. */
class RandomFormulasTest {
    private static final int[][] SHAPES = {
        {1, 1}, {1, 19}, {7, 1}, {5, 3}, {1, 700}, {3, 300}, {450, 3}, {2, 1300}, {1, 4500}
    };

    @Property(tries = 150, seed = "26", shrinking = ShrinkingMode.OFF)
    void everyVariantStaysWithinTheBoundsOfItsOperations(@ForAll long seed, @ForAll boolean wide) {
        Random random = new Random(seed);
        Element type = wide ? Element.F64 : Element.F32;
        int[] shape = SHAPES[random.nextInt(SHAPES.length)];
        RandomFormula formula = new RandomFormula(random, type, shape[0], shape[1]);
        if (formula.inputs.values().stream().allMatch(Value::number)) {
            return;
        }
        List<Double> exact = null;
        for (String variant : Variants.NAMES) {
            List<Double> results = check(formula, type, variant, random);
            if (variant.contains("-exact")) {
                exact = exact == null ? results : exact;
                assertThat(results.equals(exact))
                        .as("%s has the bits of the first exact variant in %s", variant, formula.text)
                        .isTrue();
            }
        }
        Statistics.collect(formula.assigned.values().stream()
                .flatMap(value -> value.elements().stream())
                .allMatch(result -> result.high() - result.low() < 0.01));
        Statistics.coverage(tight -> tight.check(true).percentage(share -> share > 75));
    }

    private static List<Double> check(RandomFormula formula, Element type, String variant, Random random) {
        FormulaBinding binding = Variants.bind(variant, formula.text.toString());
        Map<String, MatrixView> arrays = new HashMap<>();
        boolean offHeap = random.nextBoolean();
        formula.inputs.forEach((name, value) -> {
            if (value.number()) {
                binding.set(name, value.at(0, 0).low());
                return;
            }
            MatrixView matrix = matrix(type, value, offHeap, random);
            for (int i = 0; i < value.elements().size(); i++) {
                type.set(
                        Views.memory(matrix),
                        Views.index(matrix, i / value.cols(), i % value.cols()),
                        value.elements().get(i).low());
            }
            arrays.put(name, matrix);
        });
        formula.assigned.forEach((name, value) -> {
            if (!value.number()) {
                arrays.computeIfAbsent(name, absent -> matrix(type, value, offHeap, random));
            }
        });
        arrays.forEach((name, matrix) -> binding.set(name, type, matrix));
        binding.run();
        List<Double> results = new ArrayList<>();
        formula.assigned.forEach((name, value) -> {
            MatrixView out = arrays.get(name);
            for (int row = 0; row < (out == null ? 1 : Views.rows(out)); row++) {
                for (int col = 0; col < (out == null ? 1 : Views.cols(out)); col++) {
                    results.add(
                            out == null
                                    ? binding.scalar(name)
                                    : type.get(Views.memory(out), Views.index(out, row, col)));
                    if (!value.at(row, col).contains(results.getLast())) {
                        fail(
                                "%s gave %s for %s[%d][%d], outside %s, in %s",
                                variant, results.getLast(), name, row, col, value.at(row, col), formula.text);
                    }
                }
            }
        });
        return results;
    }

    private static MatrixView matrix(Element type, Value shape, boolean offHeap, Random random) {
        boolean transposed = random.nextInt(4) == 0;
        int rows = transposed ? shape.cols() : shape.rows();
        int cols = transposed ? shape.rows() : shape.cols();
        int stride = cols + (random.nextInt(3) == 0 ? 1 + random.nextInt(5) : 0);
        int skipped = random.nextInt(20);
        int length = skipped + rows * stride;
        MemorySegment whole = offHeap && random.nextBoolean()
                ? Arena.ofAuto().allocate(type.bytes(length))
                : Memory.onHeap(type, length).segment;
        MemorySegment segment = whole.asSlice(type.bytes(skipped));
        if (type == Element.F32) {
            FloatMatrix matrix = FloatMatrix.of(Floats.of(segment), rows, cols, stride);
            return transposed ? matrix.transpose() : matrix;
        }
        DoubleMatrix matrix = DoubleMatrix.of(Doubles.of(segment), rows, cols, stride);
        return transposed ? matrix.transpose() : matrix;
    }
}
