package dev.himada.kernels.natives;

/**
 * Makes the JIT compile the methods of a class in {@link Calls} on their own, and not inline them into deep callers.
 *
 * <p>The segment around an array is optimised away only if all its nested constructors are inlined. Under a caller
 * that is itself a few calls deep they pass the JIT's depth limit, and each operand then costs 72 bytes a call. HotSpot
 * does not inline the methods of exceptions into other code, and that is the only reason this is one: it is never made
 * or thrown. Calling through a handle that is not constant has the same effect, but costs 3 ns more.
 */
@SuppressWarnings("serial") // It is never serialised either.
abstract class NativeCall extends Throwable {}
