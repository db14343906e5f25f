package dev.himada.kernels.natives;

import java.lang.foreign.MemorySegment;

/**
 * A call into C that the JIT compiles on its own, and does not inline into its callers.
 *
 * <p>The segment around an array is optimised away only if all its nested constructors are inlined. Under a caller
 * that is itself a few calls deep they pass the JIT's depth limit, and each operand then costs 72 bytes a call. HotSpot
 * does not inline the methods of exceptions into other code, and that is the only reason this is one: it is never
 * thrown. Calling through a handle that is not constant has the same effect, but costs 3 ns more.
 */
@SuppressWarnings("serial") // It is never serialised either.
abstract class NativeCall extends Throwable {
    /** The address, as a number: a segment would have its scope checked on each call. */
    final long kernel;

    NativeCall(MemorySegment kernel) {
        super(null, null, false, false);
        this.kernel = kernel.address();
    }
}
