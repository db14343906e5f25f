/** The benchmarks whose contenders take turns in one JVM: peers, data, regret, safepoints, dispatch and the GPU. */
package dev.himada.bench.study;
