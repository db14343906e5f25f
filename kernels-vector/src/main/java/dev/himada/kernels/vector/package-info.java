/**
 * Kernels on the Vector API.
 *
 * <p>A vector that crosses a call which C2 does not inline is boxed, and the kernel then runs many times slower. C2
 * always inlines the API's own methods. It refuses ours when the caller has grown to about 18,000 nodes, when they are
 * already compiled to over 2,500 bytes, or when the call is rare. So no method of ours takes or returns a vector:
 * masters call {@code fromArray} and {@code intoArray} themselves, and their storage twins have those calls rewritten.
 * Each loop has a small method of its own, which is called only when the loop has work.
 *
 * <p>Tails are scalar, because masked access is slow or boxed on several instruction sets.
 */
package dev.himada.kernels.vector;
