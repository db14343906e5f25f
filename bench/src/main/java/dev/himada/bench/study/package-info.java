/** The benchmarks of tuned engines: the plain grid, peers, data, regret, safepoints, dispatch, contention and the GPU. */
package dev.himada.bench.study;
