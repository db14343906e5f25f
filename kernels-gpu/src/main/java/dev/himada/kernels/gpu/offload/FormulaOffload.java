package dev.himada.kernels.gpu.offload;

import dev.himada.internal.Family;
import dev.himada.internal.device.Region;
import dev.himada.kernels.gpu.stream.FormulaKernels;
import dev.himada.kernels.gpu.stream.GpuContext;
import dev.himada.kernels.gpu.stream.Strided;
import dev.himada.ops.formula.FormulaCall;
import dev.himada.ops.formula.FormulaKernel;
import dev.himada.ops.language.Extent;
import dev.himada.ops.language.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A formula on host arrays. They move whole, since a later pass may need a sum over all of an earlier one. */
record FormulaOffload(GpuContext gpu, Family<?> family) implements FormulaKernel {
    @Override
    public void run(FormulaCall call) {
        Pipeline.whole(gpu, family, stream -> {
            Map<Integer, Strided> arrays = new HashMap<>();
            List<Runnable> downloads = new ArrayList<>();
            for (Variable variable : call.program.script.variables) {
                int extent = call.program.extentOf(variable);
                if (extent > Extent.NUMBER) {
                    FormulaCall.Argument array = call.arguments[variable.index];
                    long rows = (extent & Extent.ALL_ROWS) != 0 ? call.rows : 1;
                    long cols = (extent & Extent.ALL_COLUMNS) != 0 ? call.cols : 1;
                    boolean turned = cols > 1 && array.colStride != 1;
                    Region stored = turned
                            ? Region.of(array.base, call.element, array.offset, array.colStride, cols, rows)
                            : Region.of(array.base, call.element, array.offset, array.rowStride, rows, cols);
                    long buffer = variable.isInput() ? stream.upload(stored) : stream.borrow(rows * cols);
                    arrays.put(
                            variable.index,
                            new Strided(
                                    buffer, 0, rows == 1 ? 0 : turned ? 1 : cols, cols == 1 ? 0 : turned ? rows : 1));
                    if (variable.isAssigned()) {
                        downloads.add(() -> stream.download(buffer, stored));
                    }
                }
            }
            FormulaKernels.run(stream, call, variable -> Objects.requireNonNull(arrays.get(variable)));
            downloads.forEach(Runnable::run);
        });
    }
}
