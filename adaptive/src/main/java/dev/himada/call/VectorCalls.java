package dev.himada.call;

import dev.himada.api.MemoryView;
import dev.himada.api.Storage;
import dev.himada.internal.Arguments;
import dev.himada.internal.Family;
import dev.himada.internal.Sizing;
import dev.himada.internal.Views;
import dev.himada.ops.FamiliesI8;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.search.Search;

/** Checks and dispatches the calls that fold or search a vector. An {@code Object} operand is an array. */
public final class VectorCalls {
    private final DispatchTable table;

    public VectorCalls(DispatchTable table) {
        this.table = table;
    }

    public double reduce(Family<Reduction<Object>> family, MemoryView a, MemoryView b) {
        long n = Views.length(a);
        Arguments.sameLength("a", n, "b", Views.length(b));
        Storage storage = Views.storage(a, b);
        return reduce(
                family, storage, Views.base(a, storage), Views.offset(a), Views.base(b, storage), Views.offset(b), n);
    }

    public double extreme(Family<Reduction<Object>> family, MemoryView a) {
        Arguments.notEmpty("a", Views.length(a));
        return reduce(family, a, a);
    }

    public int locate(Family<Search<Object>> family, Object a, int length) {
        Arguments.notEmpty("a", length);
        return (int) find(family, Storage.HEAP, a, 0, length, 0);
    }

    public long locate(Family<Search<Object>> family, MemoryView a) {
        Arguments.notEmpty("a", Views.length(a));
        Storage storage = Views.storage(a, a);
        return find(family, storage, Views.base(a, storage), Views.offset(a), Views.length(a), 0);
    }

    public int indexOf(byte[] data, byte value) {
        return (int) find(FamiliesI8.MEMCHR, Storage.HEAP, data, 0, data.length, value);
    }

    public long indexOf(MemoryView data, byte value) {
        Storage storage = Views.storage(data, data);
        return find(
                FamiliesI8.MEMCHR, storage, Views.base(data, storage), Views.offset(data), Views.length(data), value);
    }

    public long byteDot(byte[] a, byte[] b) {
        Arguments.sameLength("a", a.length, "b", b.length);
        return byteDot(Storage.HEAP, a, 0, b, 0, a.length);
    }

    public long byteDot(MemoryView a, MemoryView b) {
        Arguments.sameLength("a", Views.length(a), "b", Views.length(b));
        Storage storage = Views.storage(a, b);
        return byteDot(
                storage,
                Views.base(a, storage),
                Views.offset(a),
                Views.base(b, storage),
                Views.offset(b),
                Views.length(a));
    }

    private long byteDot(Storage storage, Object a, long aOffset, Object b, long bOffset, long n) {
        var metered = table.select(FamiliesI8.DOT, storage, Sizing.vectorBucket(n), 1, 1, n);
        long start = metered.begin();
        long result = metered.kernel.dot(a, aOffset, b, bOffset, n);
        metered.end(start, 1, 1, n);
        return result;
    }

    private double reduce(
            Family<Reduction<Object>> family, Storage storage, Object a, long aOffset, Object b, long bOffset, long n) {
        var metered = table.select(family, storage, Sizing.vectorBucket(n), 1, 1, n);
        long start = metered.begin();
        double result = metered.kernel.reduce(a, aOffset, b, bOffset, n);
        metered.end(start, 1, 1, n);
        return result;
    }

    private long find(Family<Search<Object>> family, Storage storage, Object a, long offset, long n, int key) {
        var metered = table.select(family, storage, Sizing.vectorBucket(n), 1, 1, n);
        long start = metered.begin();
        long result = metered.kernel.find(a, offset, n, key);
        metered.end(start, 1, 1, n);
        return result;
    }
}
