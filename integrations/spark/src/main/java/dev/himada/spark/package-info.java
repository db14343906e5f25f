/**
 * Himada on Apache Spark: {@link dev.himada.spark.HimadaSpark} has the operations on DataFrames, and {@link
 * dev.himada.spark.HimadaPlugin} manages the engine of each executor.
 */
package dev.himada.spark;
