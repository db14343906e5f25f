package dev.himada.bench.grid;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Floats;
import dev.himada.api.Storage;
import dev.himada.internal.memory.NativeCopies;
import dev.himada.tools.workload.OperandsF32;
import dev.himada.tools.workload.RandomF32;
import java.lang.foreign.Arena;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Group;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The JMH benchmarks of one engine's f32 dot product, called by one thread or by several at once. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, and then calls prepare.
public class ContentionBenchmark {
    @Param({})
    public int size;

    /** The storage kinds to tune, so that a JVM that times one kind alone has never run another. */
    @Param({})
    public String storages;

    private AdaptiveEngine engine;
    private Arena arena;
    private float[] heapA;
    private float[] heapB;
    private Floats offHeapA;
    private Floats offHeapB;
    private Floats sharedA;
    private Floats sharedB;

    @Setup
    public void prepare() {
        heapA = RandomF32.array(size, 1);
        heapB = RandomF32.array(size, 2);
        offHeapA = OperandsF32.far(heapA, Storage.OFF_HEAP);
        offHeapB = OperandsF32.far(heapB, Storage.OFF_HEAP);
        arena = Arena.ofShared();
        Floats both = Floats.of(NativeCopies.of(arena, RandomF32.array(2L * size, 3)));
        sharedA = both.slice(0, size);
        sharedB = both.slice(size, size);
        engine = Cell.builder(1).start();
        for (String storage : storages.split(",", -1)) {
            engine.tune("dot.f32", Storage.valueOf(storage), size);
        }
    }

    @Benchmark
    public float heapAlone() {
        return engine.dot(heapA, heapB);
    }

    @Benchmark
    public float offHeapAlone() {
        return engine.dot(offHeapA, offHeapB);
    }

    @Benchmark
    @Group("sideBySide")
    public float heap() {
        return engine.dot(heapA, heapB);
    }

    @Benchmark
    @Group("sideBySide")
    public float offHeap() {
        return engine.dot(offHeapA, offHeapB);
    }

    @Benchmark
    public float shared() {
        return engine.dot(sharedA, sharedB);
    }

    @TearDown
    public void close() {
        engine.close();
        arena.close();
    }
}
