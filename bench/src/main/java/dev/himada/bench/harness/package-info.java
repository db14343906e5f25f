/** Runs JMH forks and collects their samples, and measures the peak arithmetic rate of one core. */
package dev.himada.bench.harness;
