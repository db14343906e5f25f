package dev.himada.ops.attention;

import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.ops.analytics.Block;
import dev.himada.ops.analytics.RoutineContext;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.gemm.Tiles;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.RowwiseFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Attention. A shape is the queries of all heads and sequences together × the width of a head × the keys of a sequence. */
public final class AttentionFamily extends BuiltInFamily<Attention> {
    public AttentionFamily(Element element) {
        super("attention", element, Sizing.PRODUCT);
    }

    @Override
    public double flops(Shape shape) {
        return 4 * shape.work();
    }

    @Override
    public double bytes(Shape shape) {
        return 2.0
                * (double) (shape.m() + shape.n())
                * (double) shape.k()
                * element().bytes();
    }

    @Override
    public Trial<Attention> trial(Shape shape, Scratch scratch) {
        return new AttentionTrial(element(), shape, scratch);
    }

    @Override
    public boolean allocates() {
        return true;
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        List<Shape> shapes = new ArrayList<>(List.of(
                new Shape(0, 2, 3),
                new Shape(1, 1, 1),
                new Shape(3, 7, 5),
                new Shape(1, 19, 67),
                new Shape(50, 3, 53)));
        if (depth == Depth.FULL) {
            for (int keys = 1; keys <= 70; keys += 3) {
                shapes.add(new Shape(1 + keys * 5 % 13, 1 + keys % 18, keys));
            }
            shapes.addAll(List.of(new Shape(2, 259, 131), new Shape(3, 2, 515), new Shape(100, 2, 100)));
        }
        return shapes;
    }

    @Override
    public Enum<?> operation() {
        return KeyScan.Op.ATTEND;
    }

    /** The result is never an input, so the whole call can be done again. */
    @Override
    public Attention withFallback(Attention gpu, Function<DeviceFailure, Attention> cpu) {
        return new Attention() {
            @Override
            public void attend(Block q, Block k, Block v, Sequences sequences, double scale, Block out) {
                run(kernel -> kernel.attend(q, k, v, sequences, scale, out));
            }

            @Override
            public void attend(Block q, EncodedRows k, EncodedRows v, Sequences sequences, double scale, Block out) {
                run(kernel -> kernel.attend(q, k, v, sequences, scale, out));
            }

            private void run(Consumer<Attention> call) {
                try {
                    call.accept(gpu);
                } catch (DeviceFailure e) {
                    call.accept(cpu.apply(e));
                }
            }
        };
    }

    @Override
    protected boolean runsOn(VariantFactory factory) {
        return factory.has(Tiles.Op.MATMUL) && factory.has(Reduction.Op.SUM) && RowwiseFamily.runsAll(factory);
    }

    @Override
    protected List<Variant<Attention>> variants(VariantFactory factory) {
        return factory.variants((storage, pool) -> new DecodingAttention(new RoutineContext(factory, storage, pool)));
    }

    @Override
    protected void call(Attention kernel, KnownAnswer known) {
        Block[] matrices = new Block[4];
        for (int i = 0; i < matrices.length; i++) {
            matrices[i] = Block.dense(known.input(21 * 10), 21, 10);
        }
        int[] lengths = {19, 2};
        kernel.attend(
                matrices[0],
                matrices[1],
                matrices[2],
                new Attention.Sequences(2, 1, lengths, lengths, true),
                0.5,
                matrices[3]);
        known.add(matrices[3].memory());
    }
}
