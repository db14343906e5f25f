/** The benchmarks that answer one question each: peers, regret, safepoints, dispatch, contention and the GPU. */
package dev.himada.bench.study;
