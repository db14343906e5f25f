/** Sentence search, k-means and a covariance matrix on real data, written on the public API. */
package dev.himada.workloads;
