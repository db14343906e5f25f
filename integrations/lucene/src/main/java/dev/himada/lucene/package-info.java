/** Lucene's HNSW vector formats, scored by Himada. */
package dev.himada.lucene;
