package dev.himada.device;

import dev.himada.api.MatrixView;
import dev.himada.internal.Arguments;
import dev.himada.internal.Views;
import dev.himada.internal.memory.Element;
import dev.himada.ops.device.Residence;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;

/** Checks that no product of a batch writes what another operand holds, without comparing every pair. */
final class BatchAliasCheck {
    /** An operand, and the addresses from its first byte to its last. Those in arrays count from the array's start. */
    private record Extent(String name, MatrixView matrix, Element element, boolean written, long start, long end) {
        static Extent of(String name, int product, MatrixView matrix, Element element, boolean written) {
            long start = Views.memory(matrix).segment.address() + Views.offset(matrix) * element.bytes();
            long end = start + Views.length(matrix) * element.bytes();
            return new Extent(name + " of product " + product, matrix, element, written, start, end);
        }
    }

    private BatchAliasCheck() {}

    static void check(List<Residence.Product> products) {
        IdentityHashMap<Object, List<Extent>> spaces = new IdentityHashMap<>();
        // A read-only segment does not say which array it lies in.
        List<Extent> anywhere = new ArrayList<>();
        for (int i = 0; i < products.size(); i++) {
            Residence.Product product = products.get(i);
            Element element = product.family().element();
            for (Extent extent : List.of(
                    Extent.of("a", i, product.a(), element, false),
                    Extent.of("b", i, product.b(), element, false),
                    Extent.of("c", i, product.c(), element, true))) {
                MemorySegment segment = Views.memory(extent.matrix).segment;
                if (segment.isNative() || segment.heapBase().isPresent()) {
                    Object space = segment.heapBase().orElse(BatchAliasCheck.class);
                    spaces.computeIfAbsent(space, absent -> new ArrayList<>()).add(extent);
                } else {
                    anywhere.add(extent);
                }
            }
        }
        for (List<Extent> space : spaces.values()) {
            space.addAll(anywhere);
            sweep(space);
        }
    }

    private static void sweep(List<Extent> extents) {
        extents.sort(Comparator.comparingLong(Extent::start));
        List<Extent> outputs = new ArrayList<>();
        List<Extent> inputs = new ArrayList<>();
        for (Extent extent : extents) {
            checkAgainst(outputs, extent);
            if (extent.written) {
                checkAgainst(inputs, extent);
            }
            (extent.written ? outputs : inputs).add(extent);
        }
    }

    private static void checkAgainst(List<Extent> earlier, Extent next) {
        earlier.removeIf(other -> other.end <= next.start);
        for (Extent other : earlier) {
            Extent out = next.written ? next : other;
            Extent in = next.written ? other : next;
            Arguments.disjoint(out.name, out.matrix, out.element, in.name, in.matrix, in.element);
        }
    }
}
