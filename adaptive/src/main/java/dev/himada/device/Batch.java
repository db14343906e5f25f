package dev.himada.device;

import dev.himada.api.BatchOutcome;
import dev.himada.api.DoubleMatrix;
import dev.himada.api.FloatMatrix;
import dev.himada.api.MatmulBatch;
import dev.himada.api.MatrixView;
import dev.himada.api.StageStatistics;
import dev.himada.call.ProductCalls;
import dev.himada.internal.Arguments;
import dev.himada.internal.Family;
import dev.himada.internal.Views;
import dev.himada.internal.device.BatchStatistics;
import dev.himada.internal.device.BufferPool;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.device.StageTotals;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.FamiliesF64;
import dev.himada.ops.device.Residence;
import dev.himada.ops.gemm.Matmul;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Plans a batch of products, and has a residence run it. */
final class Batch implements MatmulBatch {
    private record Outcome(
            int products,
            int fallbacks,
            int configuredInFlight,
            int effectiveInFlight,
            long configuredBudget,
            long effectiveBudget,
            long peakBytesPerProduct,
            int mostInFlight,
            Duration wallTime,
            Map<Stage, StageTotals> stages)
            implements BatchOutcome {
        @Override
        public StageStatistics statistics(Stage stage) {
            return stages.getOrDefault(stage, StageTotals.NONE);
        }
    }

    private final EngineDevice device;
    private final List<Residence.Product> products = new ArrayList<>();
    private int cap = 4;
    private long budget = 1L << 30;

    Batch(EngineDevice device) {
        this.device = device;
    }

    @Override
    public MatmulBatch maxInFlight(int most) {
        cap = (int) positive("maxInFlight", most);
        return this;
    }

    @Override
    public MatmulBatch memoryBudget(long bytes) {
        budget = positive("memoryBudget", bytes);
        return this;
    }

    private static long positive(String name, long value) {
        if (value < 1) {
            throw new IllegalArgumentException(name + " is " + value + " but must be at least 1");
        }
        return value;
    }

    @Override
    public MatmulBatch add(FloatMatrix a, FloatMatrix b, FloatMatrix c) {
        return add(FamiliesF32.MATMUL, a, b, c);
    }

    @Override
    public MatmulBatch add(DoubleMatrix a, DoubleMatrix b, DoubleMatrix c) {
        return add(FamiliesF64.MATMUL, a, b, c);
    }

    private MatmulBatch add(Family<Matmul<Object>> family, MatrixView a, MatrixView b, MatrixView c) {
        ProductCalls.check(family, a, Views.rows(b), Views.cols(b), c, null);
        Arguments.contiguousRows("c", c);
        products.add(new Residence.Product(family, a, b, c));
        return this;
    }

    @Override
    public BatchOutcome run() {
        return device.calls().whileOpen(() -> {
            long start = System.nanoTime();
            BatchStatistics statistics = new BatchStatistics();
            BatchAliasCheck.check(products);
            long peak = peak();
            long affordable = Math.min(budget, freeBytes());
            int inFlight = Math.clamp(
                    Math.min(affordable / Math.max(1, peak), products.size()),
                    1,
                    Math.min(cap, device.residence.lanes()));
            statistics.add(BatchOutcome.Stage.PLAN, 0, System.nanoTime() - start, 0);
            int fallbacks = products.isEmpty() ? 0 : run(inFlight, statistics);
            return new Outcome(
                    products.size(),
                    fallbacks,
                    cap,
                    inFlight,
                    budget,
                    affordable,
                    peak,
                    statistics.mostInFlight(),
                    Duration.ofNanos(System.nanoTime() - start),
                    statistics.stages());
        });
    }

    private long freeBytes() {
        try {
            return device.residence.freeBytes();
        } catch (DeviceFailure e) {
            // Running the batch will meet the same failure, and then falls back to the CPU.
            return budget;
        }
    }

    private long peak() {
        long peak = 0;
        for (int i = 0; i < products.size(); i++) {
            Residence.Product product = products.get(i);
            long bytes = Stream.of(product.a(), product.b(), product.c())
                    .mapToLong(matrix -> BufferPool.rounded(
                            Residence.Buffer.bytes(product.family().element(), Views.rows(matrix), Views.cols(matrix))))
                    .sum();
            if (bytes > budget) {
                throw new IllegalArgumentException(
                        "product " + i + " needs " + bytes + " bytes but the memory budget is " + budget);
            }
            peak = Math.max(peak, bytes);
        }
        return peak;
    }

    /** Returns how many products the host had to take over. */
    private int run(int inFlight, BatchStatistics statistics) {
        DeviceFailure failure;
        try {
            products.stream()
                    .map(Residence.Product::family)
                    .distinct()
                    .forEach(family -> device.requireVerified.accept(family, null));
            device.residence.run(products, inFlight, statistics);
            return 0;
        } catch (DeviceFailure e) {
            failure = e;
        }
        device.fellBack.accept(failure);
        List<Residence.Product> rest = products.subList((int) failure.progress(), products.size());
        device.host.run(rest, Math.min(inFlight, device.host.lanes()), statistics);
        return rest.size();
    }
}
