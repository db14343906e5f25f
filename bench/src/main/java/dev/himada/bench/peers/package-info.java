/** What the engine is compared with: plain loops, Java libraries, native BLAS libraries and roofline loops, all on the same arrays. */
package dev.himada.bench.peers;
