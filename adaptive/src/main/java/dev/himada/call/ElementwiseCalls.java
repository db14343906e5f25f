package dev.himada.call;

import dev.himada.api.MemoryView;
import dev.himada.api.Storage;
import dev.himada.internal.Arguments;
import dev.himada.internal.Family;
import dev.himada.internal.Sizing;
import dev.himada.internal.Views;
import dev.himada.ops.map.Elementwise;

/** Checks and dispatches elementwise calls. An {@code Object} operand is an array. */
public final class ElementwiseCalls {
    private final DispatchTable table;

    public ElementwiseCalls(DispatchTable table) {
        this.table = table;
    }

    public void unary(
            Family<Elementwise<Object>> family,
            Object in,
            int inLength,
            Object out,
            int outLength,
            double p,
            double q) {
        Arguments.sameLength("in", inLength, "out", outLength);
        map(family, Storage.HEAP, in, 0, in, 0, out, 0, inLength, p, q);
    }

    public void unary(Family<Elementwise<Object>> family, MemoryView in, MemoryView out, double p, double q) {
        Arguments.outputFor("in", in, "out", out, family.element());
        map(family, in, in, out, p, q);
    }

    public void binary(
            Family<Elementwise<Object>> family,
            Object a,
            int aLength,
            Object b,
            int bLength,
            Object out,
            int outLength,
            double p) {
        Arguments.sameLength("a", aLength, "b", bLength);
        Arguments.sameLength("a", aLength, "out", outLength);
        map(family, Storage.HEAP, a, 0, b, 0, out, 0, aLength, p, 0);
    }

    public void binary(Family<Elementwise<Object>> family, MemoryView a, MemoryView b, MemoryView out, double p) {
        Arguments.sameLength("a", Views.length(a), "b", Views.length(b));
        Arguments.outputFor("a", a, "out", out, family.element());
        Arguments.inPlaceOrDisjoint("out", out, "b", b, family.element());
        map(family, a, b, out, p, 0);
    }

    /** Dispatches a call whose views have been checked. */
    public void map(
            Family<Elementwise<Object>> family, MemoryView a, MemoryView b, MemoryView out, double p, double q) {
        Storage storage = Views.storage(a, b, out, out);
        map(
                family,
                storage,
                Views.base(a, storage),
                Views.offset(a),
                Views.base(b, storage),
                Views.offset(b),
                Views.base(out, storage),
                Views.offset(out),
                Views.length(a),
                p,
                q);
    }

    private void map(
            Family<Elementwise<Object>> family,
            Storage storage,
            Object a,
            long aOffset,
            Object b,
            long bOffset,
            Object out,
            long outOffset,
            long n,
            double p,
            double q) {
        var metered = table.select(family, storage, Sizing.vectorBucket(n), 1, 1, n);
        long start = metered.begin();
        metered.kernel.map(a, aOffset, b, bOffset, out, outOffset, n, p, q);
        metered.end(start, 1, 1, n);
    }
}
